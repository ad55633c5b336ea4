// The recipes that `just` would run.
import { dirname, join, resolve } from 'node:path';
import type { Source } from '../../contract/facts';
import { foldersAbove } from '../../syntax/paths';
import { isShellScript } from '../../syntax/shell-wrappers';
import { fromFirstOperand, hasOption, optionValues } from '../shell/options';
import type { Step } from '../shell/step';
import { logicalLines } from './makefile';
import type { Code, Sources } from './sources';

interface Recipe {
  parameters: string[];
  /** Each is a name, with any arguments. */
  dependencies: string[][];
  attributes: string;
  lines: { text: string; line: number }[];
  path: string;
}

interface Justfile {
  recipes: Map<string, Recipe>;
  aliases: Map<string, string>;
  variables: Map<string, string>;
  exported: string[];
  settings: Map<string, string>;
}

const NAMES = ['justfile', 'Justfile', '.justfile'];
const VALUED = '-f --justfile -d --working-directory --shell --dotenv-path -E --color';
const STRING = `"[^"]*"|'[^']*'`;
const TOKEN = new RegExp(String.raw`(?:${STRING}|\([^()]*\)|[^\s"'(])+`, 'g');
const HEADER = new RegExp(String.raw`^@?([\w-]+)((?:${STRING}|[^:"'])*):(?!=)([^#]*)`);
const TERM = new RegExp(String.raw`${STRING}|\x60[^\x60]*\x60|[\w-]+(?:\([^()]*\))?|\S`, 'g');
const MAX_DEPTH = 10;
const MAX_RECIPES = 200;
const MAX_CHARS = 20_000;
const UNKNOWN = '${?}';

const tokens = (text: string): string[] => text.match(TOKEN) ?? [];

function read({ path, text: source }: Source, into: Justfile, sources: Sources, seen: Set<string>): void {
  if (seen.has(path)) return;
  seen.add(path);
  let recipe: Recipe | undefined;
  let attributes = '';
  for (const { text, line } of logicalLines(source)) {
    if (/^(\s|$)/.test(text)) {
      recipe?.lines.push({ text: text.trim(), line });
      continue;
    }
    if (text.startsWith('#')) continue;
    recipe = undefined;
    const [, keyword, name, value] = /^(?:(alias|export|set)\s+)?([\w-]+)\s*:=\s*(.*)$/.exec(text) ?? [];
    const imported = /^import\??\s+["'](.*)["']/.exec(text)?.[1];
    const header = HEADER.exec(text);
    if (text.startsWith('[')) attributes += text;
    else if (name) {
      into[keyword === 'alias' ? 'aliases' : keyword === 'set' ? 'settings' : 'variables'].set(
        name,
        value!.trim(),
      );
      if (keyword === 'export') into.exported.push(name);
    } else if (imported) {
      const file = sources.file([resolve(dirname(path), imported)]);
      if (file) read(file, into, sources, seen);
    } else if (header) {
      const dependencies = tokens(header[3]!).map((one) => tokens(one.replace(/^\((.*)\)$/, '$1')));
      recipe = { parameters: tokens(header[2]!), dependencies, attributes, lines: [], path };
      if (!/\bwindows\b/.test(attributes)) into.recipes.set(header[1]!, recipe);
      attributes = '';
    }
  }
}

/** Strings, variables and backquotes, joined by `+` or `/`. Anything else is unknown. */
function evaluate(expression: string, valueOf: (name: string) => string | undefined): string {
  const terms = (expression.replace(/\s#[^"']*$/, '').match(TERM) ?? []).map((term) => {
    if (/^["']./.test(term)) return term.slice(1, -1);
    if (/^`./.test(term)) return `$(${term.slice(1, -1)})`;
    const [, variable, fallback] =
      /^env(?:_var(?:_or_default)?)?\(\s*["'](\w+)["']\s*(?:,\s*["'](.*)["'])?/.exec(term) ?? [];
    if (variable) return fallback === undefined ? `\${${variable}}` : `\${${variable}:-${fallback}}`;
    return term === '+' ? '' : term === '/' ? term : valueOf(term);
  });
  return terms.includes(undefined) || terms.join('').length > MAX_CHARS ? UNKNOWN : terms.join('');
}

export function justRecipes(step: Step, start: string, sources: Sources): Code[] {
  if (step.name !== 'just') return [];
  const rest = fromFirstOperand(step.args, VALUED);
  const options = step.args.slice(0, step.args.length - rest.length);
  if (
    hasOption(
      options,
      'nlshV',
      'dry-run',
      'list',
      'show',
      'summary',
      'dump',
      'evaluate',
      'fmt',
      'help',
      'version',
    )
  ) {
    return [];
  }
  const [given] = optionValues(options, '-f --justfile');
  const source = sources.file(
    given
      ? [resolve(start, given)]
      : foldersAbove(start).flatMap((folder) => NAMES.map((name) => join(folder, name))),
  );
  if (!source) return [];
  const file: Justfile = {
    recipes: new Map(),
    aliases: new Map(),
    variables: new Map(),
    exported: [],
    settings: new Map(),
  };
  read(source, file, sources, new Set());

  const root = dirname(source.path);
  const values = new Map([
    ['justfile_directory()', root],
    ['justfile_dir()', root],
    ['invocation_directory()', start],
  ]);
  while (/^[\w-]+=/.test(rest[0] ?? '')) {
    const [name, ...value] = rest.shift()!.split('=');
    values.set(name!, value.join('='));
  }
  const global = (name: string): string | undefined => {
    if (!values.has(name) && file.variables.has(name)) {
      // One that names itself stays unknown.
      values.set(name, UNKNOWN).set(name, evaluate(file.variables.get(name)!, global));
    }
    return values.get(name);
  };
  const home =
    optionValues(options, '-d --working-directory').map((path) => resolve(start, path))[0] ??
    resolve(root, evaluate(file.settings.get('working-directory') ?? '', global));
  const named = (name = ''): Recipe | undefined => file.recipes.get(file.aliases.get(name) ?? name);

  let runs = 0;
  const run = (recipe: Recipe | undefined, args: string[], depth: number): Code[] => {
    if (!recipe || depth > MAX_DEPTH || runs++ > MAX_RECIPES) return [];
    const own = new Map<string, string>();
    const valueOf = (name: string): string | undefined => own.get(name) ?? global(name);
    const exported = [...file.exported];
    for (const [at, parameter] of recipe.parameters.entries()) {
      const [, marks = '', name = '', fallback = ''] = /^([+*$]*)([\w-]*)=?(.*)$/s.exec(parameter)!;
      const value = /[+*]/.test(marks) ? args.slice(at).join(' ') : args[at];
      own.set(name, value || evaluate(fallback, valueOf));
      if (marks.includes('$')) exported.push(name);
    }
    const lines = recipe.lines.map(({ text, line }) => ({
      line,
      text: text
        .replace(/\{\{(.*?)\}\}/g, (_all, inner: string) => evaluate(inner, valueOf))
        .replace(/^[@-]+/, ''),
    }));
    const whole = lines.map(({ text }) => text).join('\n');
    const parts = !whole.startsWith('#!')
      ? lines
      : isShellScript(whole)
        ? [{ ...lines[0]!, text: whole }]
        : [];
    const moved = /working-directory\s*[:(]\s*["'](.*?)["']/.exec(recipe.attributes)?.[1] ?? '';
    const code = parts.map(({ text, line }): Code => ({
      text,
      args,
      folder: recipe.attributes.includes('no-cd') ? start : resolve(home, moved),
      environment: Object.fromEntries(exported.map((name) => [name, [valueOf(name) ?? UNKNOWN]])),
      via: [step.command.text],
      file: { label: sources.label(recipe.path), line },
    }));
    const before = recipe.dependencies.flatMap(([name, ...handed]) =>
      run(
        named(name),
        handed.map((one) => evaluate(one, valueOf)),
        depth + 1,
      ),
    );
    return [...before, ...code];
  };

  const recipes = [...file.recipes.values()];
  if (rest.length === 0) {
    return run(recipes.find(({ attributes }) => /[[,]\s*default\b/.test(attributes)) ?? recipes[0], [], 0);
  }
  const code: Code[] = [];
  while (rest.length > 0) {
    const recipe = named(rest.shift());
    if (!recipe) break;
    const takesAll = recipe.parameters.some((parameter) => /^[+*]/.test(parameter));
    code.push(...run(recipe, rest.splice(0, takesAll ? rest.length : recipe.parameters.length), 0));
  }
  return code;
}
