// Reads the verb of a program that is on no list, as in `TOOL things delete NAME`.
import { wordSet, wordsIn } from '../../syntax/words';
import { runsCode } from '../shell/interpreters';
import { beforeEnd } from '../shell/options';
import { documentsOf, type Step } from '../shell/step';
import { type Entry, programsNamed } from './entry';
import { DELETES_FROM_SERVICE } from './services';

/** These destroy, whatever the program is. */
const DESTROYS =
  wordSet(`delete del destroy remove rm rb rmi rmr rmdir purge prune drop erase wipe forget terminate
  truncate flush expire obliterate nuke teardown shred undeploy deprovision decommission deregister unregister undefine
  expunge zap`);
/** These do harm to a service. In a project's own program they are as often a step of development. */
const HARMS =
  wordSet(`reset revoke disable deactivate archive kill rollback untag unset roll rotate drain evict suspend
  clear empty uninstall cancel unsubscribe discard trash restore`);
/** After these the words are names, so one of them is no verb. */
const TAKES_NAMES =
  wordSet(`help man list ls get describe show view find grep explain can test tests info status cat
  echo print inspect diff create add new generate install init lint why docs`);
/** These take names too, unless a verb follows, as in `logs delete`. */
const MAY_BE_A_NOUN = wordSet('search query logs log plan check build');
/** First words under which a tool looks after itself. */
const OWN_AFFAIRS =
  wordSet(`config configure settings cache plugin plugins extension extensions alias components
  completion toolchain self mcp telemetry analytics hooks`);
/** These are routine, unless the tool has to be told not to ask. */
const NEEDS_CONFIRMING = wordSet(
  'clean cleanup gc trim compact format rebuild reinstall replace overwrite vacuum down detach',
);
const CONFIRMS =
  /^(--?(force|yes|confirm|no-?confirm|no-?prompt|auto-approve|really\S*|i-know\S*)|-[fy])(=|$)/;
/** As in `deletefile` and `lvremove`. */
const JOINED =
  /^(delete|destroy|remove|purge|drop|flush|wipe|truncate|erase|clear)(?!(d|e?[dr]s?|s|al|ing|ped|ly)$|box|down|let)[a-z]{2,}$|^[a-z]{2,}(?<!un)(delete|destroy|remove|purge)$/;
/** With a dot it is more likely a file, unless it ends as `vm.destroy` does. */
const SUBCOMMAND = /^[a-z][\w:-]{0,60}(\.(destroy|delete|remove|rm))?$/i;
const MAX_SUBCOMMANDS = 6;

/** Their words are text, files, packages or local state, or else another table knows them. */
const NO_SERVICE =
  programsNamed(`: [ test echo printf cd pushd export local declare alias unalias unset set read type
  which whereis command hash man info tldr help ls tree cat bat head tail less more wc file stat du sort uniq cut tr tee
  diff cmp comm grep ?grep rg ag ack sed gsed awk gawk jq yq find fd xargs rm rmdir cp mv ln mkdir touch chmod chown tar
  zip unzip rsync scp patch open code vim nano ssh sudo doas env time timeout nohup nice watch eval exec trap kill pkill
  killall pgrep ps tput stty tmux screen pm2 git git-* hg svn jj pre-commit lefthook husky npm npx pnpm pnpx yarn bunx
  corepack nvm fnm volta pip pip3 pipx pipenv poetry uv uvx pdm hatch conda mamba micromamba pyenv rbenv gem bundle cargo
  rustup go composer dotnet nuget dart flutter pod swift mix mvn mvnw gradle gradlew sbt cabal stack opam conan vcpkg
  brew port apt apt-* dpkg dnf yum apk pacman zypper snap flatpak winget choco scoop nix nix-* asdf mise make cmake ninja
  bazel just task rake turbo nx lerna tox nox *test *tests *test.* *tests.* test* jest mocha rspec phpunit playwright
  cypress *lint prettier ruff black mypy tsc ts-prune gcc g++ cc clang javac rustc ffmpeg convert magick docker podman
  nerdctl docker-compose podman-compose kind k3d minikube systemctl service launchctl defaults xattr adb xcrun ip ufw nft
  zfs zpool curl wget http https xh xhs sqlite3 duckdb psql mysql redis-cli valkey-cli rails manage.py django-admin artisan claude
  shx del-cli rimraf premove run run-s run-p npm-run-all concurrently cross-env codex gemini holdpoint write-host write-output select-string *-variable *-module *-job *-item *-childitem`);

function isVerbAmong(verbs: Set<string>, word: string): boolean {
  return wordsIn(word).some((part) => verbs.has(part) || (verbs === DESTROYS && JOINED.test(part)));
}

/** As `delete_customer` and `dropTable` do. */
export function namesDestruction(name: string): boolean {
  return isVerbAmong(DESTROYS, name);
}

/** Whether an option is the whole point of the command, as in `--delete`, `-rm` or `--purge-all`. */
function isDestructiveOption(arg: string): boolean {
  const name = /^--?([a-z][a-z-]+)(=|$)/.exec(arg)?.[1] ?? '';
  if (/-(branch|cache|label|output|temp|tmp|unused|empty|after|stats|on-)/.test(name)) return false;
  return (
    /^(delete|destroy|purge|drop|wipe|erase|prune|truncate|forget|zap|zero)(-|$)|^(remove|reset)(-(all|offsets?|older-than))?$/.test(
      name,
    ) || arg === '-rm'
  );
}

/** A console may be given its own command in one argument, or on its input. */
function isToldToDestroy(step: Step): boolean {
  const { args } = step;
  const orders = args.filter(
    (arg, at) => arg.includes(' ') && /^(-[ceq]|--(command|execute|eval|query))$/.test(args[at - 1] ?? ''),
  );
  return [...orders, ...documentsOf(step)].some((order) =>
    order
      .trimStart()
      .split(/\s+/, 2)
      .some((word) => DESTROYS.has(word.toLowerCase())),
  );
}

function hasDestructiveVerb(step: Step): boolean {
  const { name, args, command } = step;
  if (NO_SERVICE.test(name) || runsCode(name)) return false;
  const isProjects =
    /^\.{0,2}[^/~]*\//.test(command.program.text) && !/(^|\/)bin\//.test(command.program.text);
  const isScript = /\.\w+$/.test(name) && !name.endsWith('.sh');
  if (!isProjects && !isScript && /[-_]/.test(name) && isVerbAmong(DESTROYS, name)) return true;
  const own = beforeEnd(args);
  const isConfirmed = own.some((arg) => CONFIRMS.test(arg));
  let words = 0;
  for (const [at, arg] of own.entries()) {
    if (!SUBCOMMAND.test(arg)) continue;
    // It may be the value of the option before it, where only a bare verb counts.
    if (/^-[^=]*$/.test(own[at - 1] ?? '')) {
      if (DESTROYS.has(arg.toLowerCase())) return true;
      if (words > 0) continue;
    }
    const [first = ''] = wordsIn(arg);
    if (TAKES_NAMES.has(first) || (MAY_BE_A_NOUN.has(arg) && !DESTROYS.has(own[at + 1] ?? ''))) return false;
    if (words === 0 && OWN_AFFAIRS.has(first)) return false;
    if (isVerbAmong(DESTROYS, arg)) return true;
    const harms = isVerbAmong(HARMS, arg) || (isConfirmed && isVerbAmong(NEEDS_CONFIRMING, arg));
    if (harms && !isProjects && !isScript) return true;
    if (++words === MAX_SUBCOMMANDS) break;
  }
  return own.some(isDestructiveOption) || isToldToDestroy(step);
}

export const VERBS: Entry[] = [
  {
    programs: '*',
    when: hasDestructiveVerb,
    isFallback: true,
    does: DELETES_FROM_SERVICE,
    matches: [
      'anycloud volumes delete data',
      'anycloud --region eu apps:destroy shop',
      'queuectl purge_queue orders',
      'backups forget --keep-last 1',
      'stream-topics --delete --topic orders',
      'stream-delete-records --offsets a.json',
      'flags tokens revoke ci',
      'az storage account delete -n shop',
      './scripts/admin.sh drop-tenant 7',
      'tracker gc --force',
      'console -e "drop volume a"',
    ],
    ignores: [
      'anycloud volumes list',
      'anycloud volumes delete --help',
      'anycloud describe job delete-old',
      'anycloud config unset region',
      'anycloud volumes create --name delete-me',
      'kubectl auth can-i delete pods',
      'npm remove left-pad',
      'grep -r delete src',
      'python tests/runtests.py delete',
      './app reset',
      'tracker gc',
      'pnpm store prune',
    ],
  },
];
