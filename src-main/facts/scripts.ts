// Reads scripts and the lists of them in `package.json`.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Package, PackagesQuestion, ScriptQuestion, Source } from '../contract/facts';
import { isCredentialFile } from '../effects/paths/credentials';
import { expandGlob } from '../syntax/globs';
import { manifestIn, packageIn } from '../syntax/package-json';
import { foldersAbove } from '../syntax/paths';
import { isShellScript } from '../syntax/shell-wrappers';
import { withoutSecrets } from './script-secrets';
import { smallText } from './small-text';

const MAX_SCRIPT_BYTES = 128 * 1024;
const MAX_MEMBERS = 200;
/** A file such as `prod.env` is sourced for its settings, which stay beside the agent. */
const SETTINGS = /(\.env|[\\/.](env|secrets?|credentials)(\.\w+)?)$/i;

export function scriptAt({ paths, shellOnly }: ScriptQuestion): Source | null {
  const path = paths.find((one) => existsSync(one));
  if (path === undefined) return null;
  if ([path, realpathSync(path)].some((name) => isCredentialFile(name) || SETTINGS.test(name))) return null;
  const text = smallText(path, MAX_SCRIPT_BYTES);
  return text === undefined || (shellOnly && !isShellScript(text))
    ? null
    : { path, text: withoutSecrets(text) };
}

function packageAt(folder: string): Package[] {
  const found = packageIn(folder, smallText(join(folder, 'package.json')) ?? '');
  if (!found) return [];
  const scripts = Object.entries(found.scripts).map(([name, line]) => [name, withoutSecrets(line)]);
  return [{ ...found, scripts: Object.fromEntries(scripts) }];
}

function memberPatterns(folder: string): string[] {
  const list = /^packages:((?:.*\n?)(?:[ \t#-].*\n?|\r?\n)*)/m.exec(
    smallText(join(folder, 'pnpm-workspace.yaml')) ?? '',
  )?.[1];
  if (list) return list.replace(/#.*|^\s*- /gm, '').match(/[^\s"',[\]]+/g) ?? [];
  const { workspaces } = manifestIn(smallText(join(folder, 'package.json')) ?? '') ?? {};
  const patterns: unknown = Array.isArray(workspaces) ? workspaces : Object(workspaces).packages;
  return Array.isArray(patterns) ? patterns.filter((pattern) => typeof pattern === 'string') : [];
}

function membersOf(root: string): string[] {
  const patterns = memberPatterns(root);
  const found = (pattern: string): string[] =>
    // Two levels stand for `**`, which would otherwise walk every dependency.
    [...new Set([pattern.replace('**', '*'), pattern.replace('**', '*/*')])].flatMap((one) => {
      const manifest = join(root, one, 'package.json');
      return (one.includes('*') ? expandGlob(join(one, 'package.json'), root) : [manifest]).map((path) =>
        dirname(path),
      );
    });
  const leftOut = new Set(
    patterns.flatMap((pattern) => (pattern.startsWith('!') ? found(pattern.slice(1)) : [])),
  );
  const folders = patterns.flatMap((pattern) => (pattern.startsWith('!') ? [] : found(pattern)));
  return [...new Set(folders)]
    .filter((folder) => !leftOut.has(folder) && folder !== root)
    .slice(0, MAX_MEMBERS);
}

export function packagesAt({ folder, workspace }: PackagesQuestion): Package[] {
  const above = foldersAbove(folder);
  const root = workspace ? above.find((one) => memberPatterns(one).length > 0) : undefined;
  if (root !== undefined) {
    const [top = { folder: root, name: '', scripts: {} }] = packageAt(root);
    return [top, ...membersOf(root).flatMap(packageAt)];
  }
  const nearest = above.find((one) => existsSync(join(one, 'package.json')));
  return nearest === undefined ? [] : packageAt(nearest);
}
