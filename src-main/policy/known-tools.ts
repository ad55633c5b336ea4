import { RESOURCE_READ, type ToolDefinition } from '../contract/calls';
import { CLIENT_IDS } from '../contract/clients';
import type { Catalog } from './catalog';
import { compile } from './conditions/expression';
import type { Rule } from './rule';
import { didYouMean } from './spelling';
import { toolMatcher } from './tool-patterns';

export interface KnownTool {
  /** As `server/tool`. */
  name: string;
  definition: ToolDefinition;
}

/** Clients do not list their built-in tools, so nothing can be said of a glob that may name one. */
function mayNameBuiltInTool(glob: string): boolean {
  const server = glob.split('/')[0]!;
  return !/^\*+$/.test(server) && CLIENT_IDS.some(toolMatcher([server], false));
}

export function knownTools(catalogs: ReadonlyMap<string, Catalog>): KnownTool[] {
  return [...catalogs].flatMap(([server, catalog]) =>
    Object.values(catalog).map(({ definition }) => ({ name: `${server}/${definition.name}`, definition })),
  );
}

export function argumentNames({ definition }: KnownTool): string[] {
  return Object.keys(definition.inputSchema?.properties ?? {});
}

/** What in a rule matches no tool or argument that has been seen, by the key that it stands under. */
export function misses(
  { spec, condition, covers }: Rule,
  tools: KnownTool[],
): { path: (string | number)[]; message: string }[] {
  const names = tools.map(({ name }) => name);
  const unmatched = spec.tools.flatMap((glob, index) =>
    mayNameBuiltInTool(glob) ||
    glob.includes(RESOURCE_READ) ||
    names.some(toolMatcher([glob], spec.verdict !== 'allow'))
      ? []
      : { path: ['tools', index], message: `${glob} matches no tool seen so far${didYouMean(glob, names)}` },
  );
  const covered = tools.filter(({ name }) => covers(name)).map(argumentNames);
  // A tool that declares no arguments may take any.
  if (covered.every((keys) => keys.length === 0) || spec.tools.some(mayNameBuiltInTool)) return unmatched;
  const declared = [...new Set(covered.flat())];
  const used = [
    ...(condition?.argumentKeys ?? []).map((key) => ({ key, under: 'when' })),
    ...(spec.limit ?? [])
      .flatMap(({ sum }) => (sum ? compile(sum).argumentKeys : []))
      .map((key) => ({ key, under: 'limit' })),
  ];
  const unknown = [...new Map(used.map((use) => [use.key, use])).values()].filter(
    ({ key }) => !declared.includes(key),
  );
  return [
    ...unmatched,
    ...unknown.map(({ key, under }) => ({
      path: [under],
      message: `no tool of this rule has an argument "${key}"${didYouMean(key, declared)}`,
    })),
  ];
}
