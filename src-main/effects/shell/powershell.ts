// Respells PowerShell and cmd as Bash, closely enough for the rules to find the same commands and paths.
import type { Step } from './step';

const TOKEN = /@(['"])\r?\n[^]*?\n\1@|'[^']*'|"(?:`[^]|[^"`])*"|\$\{\w+\}|`[^]|[(){}]|(?<=^|[;|\n] *)& |\*>/g;

const CMDLETS: [names: RegExp, program: string][] = [
  [/^(remove-item|ri|rm|rmdir|rd|del|erase)$/, 'rm'],
  [/^(set-content|add-content|clear-content|out-file|new-item|ni|tee-object)$/, 'tee'],
  [/^(copy-item|cpi|copy|cp)$/, 'cp'],
  [/^(move-item|mi|move|mv)$/, 'mv'],
  [/^(stop-process|spps|taskkill)$/, 'pkill'],
];
const SWITCH = /^-(r(ec\w*)?|[rf]{2}|fo\w*|append|nonewline|whatif|passthru|verbose|\w+:.*)$|^\/[a-z]$/i;
const NAMES_A_TARGET = /^-((literal|file)?path|name|id)$/i;

function respell(token: string): string {
  if (token.startsWith('@')) return "''";
  if (token.startsWith("'") || token.startsWith('$')) return token;
  if (token.startsWith('"')) return token.replace(/`[^]|\$(?=\()/g, '');
  if (token.startsWith('`')) return ' ';
  return token === '*>' ? '>' : token === '& ' ? '' : '\n';
}

export function asBash(powerShell: string): string {
  return powerShell
    .replaceAll('\\', '/')
    .replace(/`\r?\n/g, ' ')
    .replace(
      /\$env:(\w+)|%(\w+)%/gi,
      (_all, one?: string, other?: string) => `\${${(one ?? other!).toUpperCase()}}`,
    )
    .replace(/\$(home|pwd)\b/gi, (name) => name.toUpperCase())
    .replace(/\$null\b/gi, '/dev/null')
    .replace(/\|\s*(foreach-object|foreach|%)\s*\{/gi, '| read _; {')
    .replace(TOKEN, respell)
    .replace(/(?<=^|[;\n])[ \t]*\$\{?(\w+)\}? *= */g, '$1=')
    .replace(/(?<=^|[;\n])[ \t]*(if|else|for|while|do|function|select)\b/gi, ':')
    .replace(/(?<=^|[;&\n] ?)(set-location|push-location|sl|chdir)\b( -(literal)?path)?/gi, 'cd')
    .replace(/\n[\s;]*(\||;)/g, '\n: $1');
}

/** Gives a cmdlet the name and arguments of the POSIX program that does the same. */
export function asPosix(step: Step): Step {
  const name = CMDLETS.find(([names]) => names.test(step.name))?.[1];
  if (!name) return step;
  if (step.args.some((arg) => /^-whatif$/i.test(arg))) return { ...step, name: ':' };
  const [named, positional, destination]: [string[], string[], string[]] = [[], [], []];
  for (const [at, arg] of step.args.entries()) {
    const before = step.args[at - 1] ?? '';
    if (arg.startsWith('-') || SWITCH.test(arg)) continue;
    if (NAMES_A_TARGET.test(before)) named.push(arg);
    else if (/^-dest/i.test(before)) destination.push(arg);
    else if (!before.startsWith('-') || SWITCH.test(before)) positional.push(arg);
  }
  const paths = [...named, ...positional, ...destination].flatMap((list) => list.split(',')).filter(Boolean);
  const recursive = step.args.some((arg) => /^(-r(ec\w*|f)?|-fr|\/s)(:\$true)?$/i.test(arg));
  return {
    ...step,
    name,
    args: name === 'tee' ? paths.slice(0, 1) : [...(recursive ? ['-r'] : []), ...paths],
  };
}
