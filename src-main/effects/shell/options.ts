// Tells options from operands, as far as that can be done without knowing the program.

/** Each word after an option doubles the readings of a line, so only the first few words are read. */
const LEADING_WORDS = 8;

export function beforeEnd(args: string[]): string[] {
  return args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
}

/** `letters` may stand in a cluster such as `-rf`. A long option may be cut short, as GNU tools and Git allow. */
export function hasOption(args: string[], letters: string, ...long: string[]): boolean {
  return beforeEnd(args).some((arg) => {
    if (/^-[a-zA-Z]/.test(arg)) {
      return Array.from(letters).some((letter) => /^-[a-zA-Z\d]*/.exec(arg)![0].includes(letter));
    }
    const name = /^--([^=]{2,})/.exec(arg)?.[1];
    return name !== undefined && long.some((option) => option.startsWith(name));
  });
}

/** The values of `-o X`, `-oX`, `--output X` and `--output=X`. `options` has the names, with spaces between. */
export function optionValues(args: string[], options: string): string[] {
  return options.split(' ').flatMap((option) =>
    args.flatMap((arg, at) => {
      const isShort = /^-\w$/.test(option);
      if (arg === option || (isShort && /^-[a-zA-Z]+$/.test(arg) && arg.endsWith(option[1]!))) {
        return args[at + 1] ?? [];
      }
      const joined = isShort ? option : `${option}=`;
      return arg.startsWith(joined) ? arg.slice(joined.length) : [];
    }),
  );
}

/** The words that are not options. The options in `valued` take the next word with them. */
export function operands(args: string[], valued = ''): string[] {
  const takesValue = valued.split(' ').filter(Boolean);
  const own = beforeEnd(args);
  const plain = own.filter((arg, at) => !/^-./.test(arg) && !takesValue.includes(own[at - 1] ?? ''));
  return [...plain, ...args.slice(own.length + 1)];
}

/** The words from the first that is not an option: a subcommand or another program, and its arguments. */
export function fromFirstOperand(args: string[], valued = ''): string[] {
  const takesValue = valued.split(' ').filter(Boolean);
  const first = args.findIndex((arg, at) => !arg.startsWith('-') && !takesValue.includes(args[at - 1] ?? ''));
  return first < 0 ? [] : args.slice(first);
}

/**
 * Every way to read the words that are not options, each joined by spaces. Without knowing a program's
 * options, a word after one may be its value or a subcommand: `-n prod delete` is `prod delete` or `delete`.
 */
export function readings(args: string[]): string[] {
  let found = [''];
  let words = 0;
  for (const [at, arg] of beforeEnd(args).entries()) {
    if (arg.startsWith('-') || ++words > LEADING_WORDS) continue;
    const longer = found.map((reading) => `${reading} ${arg.slice(0, 200)}`.trimStart());
    found = /^-[^=]*$/.test(args[at - 1] ?? '') ? [...longer, ...found] : longer;
  }
  return found;
}

/** It is asked for help, or to say what it would do. */
export function onlyRehearses(args: string[]): boolean {
  return args.some((arg) =>
    /^(--help|--dry-?run(=(?!none|false).*)?|--what-if|--preview-only|-WhatIf)$/.test(arg),
  );
}
