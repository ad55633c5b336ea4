// What a call itself puts in a program's environment. The rest of it is known only beside the agent.
import { absolutePath } from '../../syntax/paths';
import type { ShellCommand } from '../../syntax/shell';
import { optionValues } from './options';
import type { Environment, Step } from './step';
import type { Variables } from './variables';

/** These fill the environment from a service. */
const FETCHES_SETTINGS = /^(doppler|op|railway|aws-vault|infisical|heroku|vercel)$/;

export function environmentOf(command: ShellCommand, variables: Variables, outer?: Environment): Environment {
  const own = command.assignments.map((word) => {
    const [name, ...value] = word.text.split('=');
    return [name!, variables.expand({ ...word, text: value.join('='), splits: false })];
  });
  return {
    values: { ...outer?.values, ...variables.exported, ...Object.fromEntries(own) },
    files: [...new Set([...(outer?.files ?? []), ...variables.unread])],
  };
}

/** The environment of what a step goes on to run. */
export function environmentAfter({ name, args, folders, environment }: Step): Environment {
  const { values = {}, files = [] } = environment ?? {};
  const setsSome = /^(cross-env|dotenv|docker|podman|docker-compose|make)$/.test(name);
  const set = (setsSome ? args : []).flatMap((arg) => {
    const [, variable, value] = /^(\w+)=(.*)$/s.exec(arg) ?? [];
    return variable ? [[variable, [value!]]] : [];
  });
  const named = optionValues(args, /^(dotenvx?|env-cmd)$/.test(name) ? '-e -f --env-file' : '--env-file');
  // `dotenv -c NAME` loads the files of that environment.
  named.push(
    ...(name === 'dotenv' ? optionValues(args, '-c') : [])
      .filter((stage) => stage !== '--')
      .map((stage) => `.env.${stage}`),
  );
  const loaded = named.flatMap((path) => folders.map((folder) => absolutePath(path, folder) ?? null));
  return {
    values: { ...values, ...Object.fromEntries(set) },
    files: [...files, ...loaded, ...(FETCHES_SETTINGS.test(name) ? [null] : [])],
  };
}
