import { readFileSync } from 'node:fs';
import type { SqlNode } from './sql-tree';

/** PostgreSQL's parser, running as WebAssembly. */
interface Instance {
  HEAPU8: Uint8Array;
  UTF8ToString(pointer: number): string;
  _malloc(size: number): number;
  _free(pointer: number): void;
  /** Gives the tree as JSON, or else a message. */
  _wasm_parse_query(pointer: number): number;
  _wasm_free_string(pointer: number): void;
}

// Node's typings leave this global out.
declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

let compiledWasm: object | undefined;
let idle: Instance | undefined;

/**
 * The package's own entry loads asynchronously, and verdicts are synchronous. Given compiled code, the
 * loader beneath it fills in its argument before it returns, which is how that entry restarts it too.
 */
function start(): Instance {
  compiledWasm ??= new WebAssembly.Module(readFileSync(require.resolve('libpg-query/wasm/libpg-query.wasm')));
  const load = require('libpg-query/wasm/libpg-query.js') as (into: object) => Promise<unknown>;
  const instance = { compiledWasm, readySync: false };
  load(instance).catch(() => {});
  if (!instance.readySync) throw new Error("PostgreSQL's parser did not start");
  return instance as unknown as Instance;
}

function treeText(instance: Instance, text: string): string {
  const bytes = Buffer.from(`${text}\0`);
  const input = instance._malloc(bytes.length);
  instance.HEAPU8.set(bytes, input);
  const output = instance._wasm_parse_query(input);
  const answer = instance.UTF8ToString(output);
  instance._wasm_free_string(output);
  instance._free(input);
  return answer;
}

/** The tree of each statement, or undefined if PostgreSQL would refuse the text. Throws if it cannot tell. */
export function parsePostgres(text: string): SqlNode[] | undefined {
  // The parser would stop there, and say nothing of the rest.
  if (text.includes('\0')) throw new Error('it holds a NUL character');
  const instance = idle ?? start();
  const { length: heapSize } = instance.HEAPU8;
  const { exitCode } = process;
  // An instance that throws is left corrupt, and one whose heap has grown never gives it back.
  idle = undefined;
  try {
    const answer = treeText(instance, text);
    if (instance.HEAPU8.length === heapSize) idle = instance;
    if (!answer.startsWith('{')) return undefined;
    return (JSON.parse(answer) as { stmts: { stmt: SqlNode }[] }).stmts.map(({ stmt }) => stmt);
  } finally {
    // The loader sets this when the parser gives up.
    process.exitCode = exitCode;
  }
}
