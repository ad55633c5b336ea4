// The recipes that `make` would run for its goals, if nothing were up to date.
import { join, posix, resolve } from 'node:path';
import { absolutePath } from '../../syntax/paths';
import { hasOption, operands, optionValues } from '../shell/options';
import type { Step } from '../shell/step';
import { isKnown, MakeVariables, stemOf, wordsOf } from './make-variables';
import { Makefile, type RecipeLine, type Rule } from './makefile';
import type { Code, Sources } from './sources';

const NAMES = ['GNUmakefile', 'makefile', 'Makefile'];
const BUILT_IN = { MAKE: 'make', RM: 'rm -f', CC: 'cc', CXX: 'c++', AR: 'ar', SHELL: '/bin/sh', HOME: '~' };
const VALUED = '-C --directory -f --file --makefile -I --include-dir -o -W';
const MAX_TARGETS = 500;

/** The rules for a target, with a pattern's if no other has a recipe. */
function rulesFor(rules: Rule[], target: string, isGoal: boolean): { rules: Rule[]; stem: string } {
  const named = rules.filter(({ targets }) => targets.includes(target));
  if (named.some(({ recipe }) => recipe.length > 0)) return { rules: named, stem: '' };
  for (const rule of rules) {
    // A rule for `%` alone would otherwise match every source file.
    const patterns = rule.targets.filter(
      (one) => one.includes('%') && (one !== '%' || (isGoal && named.length === 0)),
    );
    const stem = patterns.map((pattern) => stemOf(pattern, target)).find(Boolean);
    if (stem && rule.recipe.length > 0) return { rules: [rule, ...named], stem };
  }
  return { rules: named, stem: '' };
}

/** The lines of the goals' recipes, after those of their prerequisites. */
function recipesFor(goals: string[], { rules }: Makefile, variables: MakeVariables): RecipeLine[] {
  const isOneShell = rules.some(({ targets }) => targets.includes('.ONESHELL'));
  const seen = new Set<string>();
  const visit = (target: string, inherited: Record<string, string>): RecipeLine[] => {
    if (seen.has(target) || seen.size >= MAX_TARGETS) return [];
    seen.add(target);
    const { rules: own, stem } = rulesFor(rules, target, goals.includes(target));
    const local = { ...inherited };
    for (const [name, value] of own.flatMap((rule) => Object.entries(rule.variables ?? {}))) {
      local[name] = variables.expand(value, local);
    }
    const needs = own.flatMap(({ prerequisites }) => prerequisites.map((word) => word.replace('%', stem)));
    const all = needs.join(' ');
    const automatic = {
      '@': target,
      '<': needs[0] ?? '',
      '^': all,
      '+': all,
      '?': all,
      '*': stem,
      '@D': posix.dirname(target),
      '@F': posix.basename(target),
    };
    const lines = own
      .flatMap(({ recipe }) => recipe)
      .map((line) => ({
        ...line,
        text: variables.expand(line.text, { ...local, ...automatic }).replace(/^[\s@+-]+/gm, ''),
      }));
    const joined =
      isOneShell && lines[0] ? [{ ...lines[0], text: lines.map(({ text }) => text).join('\n') }] : lines;
    return [...needs.flatMap((need) => visit(need, local)), ...joined];
  };
  return goals.flatMap((goal) => visit(goal, {}));
}

function defaultGoal({ rules }: Makefile, variables: MakeVariables): string[] {
  if (variables.has('.DEFAULT_GOAL')) return wordsOf(variables.expand('$(.DEFAULT_GOAL)'));
  const targets = rules.flatMap((rule) => (rule.variables ? [] : rule.targets));
  return targets.filter((target) => !/^\.[^/]*$|%/.test(target)).slice(0, 1);
}

export function makeRecipes(step: Step, start: string, sources: Sources): Code[] {
  const { name, args } = step;
  if (!/^g?make$/.test(name)) return [];
  const flags = args.filter((arg) => !/^-[CfIjloW]./.test(arg));
  if (hasOption(flags, 'nqthv', 'dry-run', 'just-print', 'question', 'touch', 'help', 'version')) return [];
  const moves = optionValues(args, '-C --directory');
  if (!moves.every(isKnown)) return [];
  const folder = moves.reduce((from, to) => absolutePath(to, from) ?? from, start);
  const words = operands(args, VALUED).filter((word) => !/^\d+$/.test(word));
  const named = words.filter((word) => !word.includes('='));

  const variables = new MakeVariables(folder);
  for (const [variable, value] of Object.entries({
    ...BUILT_IN,
    CURDIR: folder,
    PWD: folder,
    MAKECMDGOALS: named.join(' '),
  })) {
    variables.give(variable, value);
  }
  for (const [variable, values] of Object.entries(step.environment?.values ?? {})) {
    variables.give(variable, values.length === 1 ? values[0]! : `\${${variable}}`);
  }
  for (const [, variable, value] of words.map((word) => /^([^=]+)=(.*)$/s.exec(word) ?? [])) {
    if (variable) variables.give(variable, value!, true);
  }

  const makefile = new Makefile(variables, (file) => sources.file([resolve(folder, file)]));
  const given = optionValues(args, '-f --file --makefile').map((file) => [resolve(folder, file)]);
  for (const paths of given.length > 0 ? given : [NAMES.map((file) => join(folder, file))]) {
    const source = sources.file(paths);
    if (source) makefile.read(source);
  }
  const goals = named.length > 0 ? named : defaultGoal(makefile, variables);
  const environment = Object.fromEntries(
    makefile.exported.map((one) => [one, [variables.expand(`$(${one})`)]]),
  );
  const settings = makefile.unread.filter((file) => /env/.test(file)).map((file) => resolve(folder, file));
  const onReading = makefile.onReading.map((line) => ({ ...line, text: variables.expand(line.text) }));
  return [...onReading, ...recipesFor(goals, makefile, variables)].map(({ text, path, line }) => ({
    text,
    folder,
    args: [],
    environment,
    settings,
    via: [step.command.text],
    file: { label: sources.label(path), line },
  }));
}
