// Secrets whose name stands apart from them: at the head of a column, or of a block.
import { type Finder, matchAt, type Span } from './finder';
import { isNamedSecret, isReference, isSecretName } from './names';

const HEADER =
  /^[ |]{0,8}"?[\w .-]{1,40}"?(?: {0,40}([,\t|;]) {0,40}"?\w[\w .-]{0,40}"?){1,40}[ |]{0,40}\r?$/gm;
const ROW = /\n[^\n]{1,4000}/y;
const INSERT = /\(([\w\s,"`]{1,1000})\)\s{0,40}VALUES\s{0,40}(?=\()/gi;
const TUPLE = /\((?:'[^']{0,2000}'|\([^()]{0,200}\)|[^'()]){0,2000}\)[\s,]{0,40}/y;
const SQL_VALUE = /(?:'[^']*'|\([^()]*\)|[^',()])+/g;

function* cellsOf(row: string, separator: string): Generator<[text: string, at: number]> {
  for (const cell of row.matchAll(new RegExp(`(?<=^|[${separator}])(?:"[^"]*"|[^${separator}])*`, 'g'))) {
    const text = cell[0].trim().replace(/^["`](.*)["`]$/, '$1');
    yield [text, cell.index + cell[0].indexOf(text)];
  }
}

/** CSV, and the tables of Markdown and of database clients. */
function* inColumns(text: string): Generator<Span> {
  const headers = new RegExp(HEADER);
  for (let header; (header = headers.exec(text));) {
    const names = Array.from(cellsOf(header[0], header[1]!), ([name]) => name);
    if (!names.some(isSecretName)) continue;
    for (let row; (row = matchAt(ROW, text, headers.lastIndex)); headers.lastIndex += row.length) {
      if (/^[\s|:+-]+$/.test(row)) continue;
      const cells = [...cellsOf(row, header[1]!)];
      if (cells.length !== names.length) break;
      for (const [column, [value, at]] of cells.entries()) {
        const start = headers.lastIndex + at;
        if (isNamedSecret(names[column]!, value)) yield [start, start + value.length];
      }
    }
  }
}

function* inInserts(text: string): Generator<Span> {
  const inserts = new RegExp(INSERT);
  for (let insert; (insert = inserts.exec(text));) {
    const names = insert[1]!.split(',');
    if (!names.some(isSecretName)) continue;
    for (let tuple; (tuple = matchAt(TUPLE, text, inserts.lastIndex)); inserts.lastIndex += tuple.length) {
      for (const [column, value] of [...tuple.slice(1).matchAll(SQL_VALUE)].entries()) {
        const literal = /'([^']*)'/.exec(value[0]);
        if (!literal || !isNamedSecret(names[column] ?? '', literal[1]!)) continue;
        const start = inserts.lastIndex + value.index + literal.index + 2;
        yield [start, start + literal[1]!.length];
      }
    }
  }
}

const SECRET_BLOCK = /^([ \t]{0,40})(data|stringData|secrets|passwords):[ \t]{0,8}\r?$/gm;
const ENTRY = /\r?\n([ \t]{1,80})[\w.-]{1,100}: {1,8}["']?([^\r\n]{0,8000}?)["']?(?=\r?\n|$)/dy;

/** Every value in a Kubernetes Secret, whatever its key. */
function* inBlocks(text: string): Generator<Span> {
  const isManifest = /\bkind: ["']?Secret\b/.test(text);
  for (const { 0: heading, 1: indent, 2: name, index } of text.matchAll(SECRET_BLOCK)) {
    if (name === 'data' && !isManifest) continue;
    const entries = new RegExp(ENTRY);
    entries.lastIndex = index + heading.length;
    for (let entry; (entry = entries.exec(text)) && entry[1]!.length > indent!.length;) {
      if (!isReference(entry[2]!) && !/^[|>]/.test(entry[2]!)) yield entry.indices![2]!;
    }
  }
}

export const tables: Finder = {
  hint: 'pass|pwd|secret|token|key|stringData',
  *find(text) {
    yield* inInserts(text);
    if (!text.includes('\n')) return;
    yield* inColumns(text);
    yield* inBlocks(text);
  },
};
