import type { ShellCommand } from '../../syntax/shell';
import type { Act } from '../effect';
import { isInterpreter } from '../shell/interpreters';
import { operands } from '../shell/options';
import type { Step } from '../shell/step';
import { firstInPipeline } from '../shell/variables';
import { type Entry, mentions } from './entry';

const CHANGES_MACHINE: Act = { kind: 'machine', says: "changes a machine's services, firewall or schedule" };
const ERASES: Act = {
  kind: 'machine',
  says: 'erases a disk or an account',
  hazard: { kind: 'data-loss', title: 'Erases a disk or an account' },
};

/** Many programs go by each of these, an agent's servers and the person's own work among them. */
const SHARED_NAME =
  /^(\.\*?|java|dotnet|sh|bash|zsh|npm|npx|uv|uvx|electron|code|chrome|chromium|firefox|docker|dockerd|ssh|sshd|tmux|postgres|mysqld|claude|codex)$/;

function namesMany(args: string[]): boolean {
  const names = operands(args, '-s --signal -u -U --user -P -g -t').map((name) =>
    name.toLowerCase().replace(/\.exe$/, ''),
  );
  if (names.length === 0) return args.some((arg) => /^(-u|-U|--user)$/.test(arg));
  return names.some((name) => SHARED_NAME.test(name) || isInterpreter(name));
}

function listsMany({ name, args, pipedTo }: ShellCommand): boolean {
  const words = args.map(({ text }) => text);
  if (name === 'ps') {
    return pipedTo.some((next) => next.name === 'grep' && namesMany(next.args.map(({ text }) => text)));
  }
  return /^(pgrep|pidof)$/.test(name) && namesMany(words);
}

function endsMany({ name, args, command }: Step): boolean {
  if (name !== 'kill') return namesMany(args);
  const asked = args.map((arg) => /^\$\((?:pgrep|pidof) ([^|]*)\)$/.exec(arg)?.[1]?.replace(/["']/g, ''));
  return asked.some((words) => words && namesMany(words.split(' '))) || listsMany(firstInPipeline(command));
}

export const MACHINE: Entry[] = [
  {
    programs:
      'mkfs mkfs.* mkswap wipefs blkdiscard format-volume clear-disk diskpart userdel deluser {lv,vg,pv}remove',
    does: ERASES,
    matches: ['sudo mkfs.ext4 /dev/sdb1', 'lvremove -f data/home'],
    ignores: ['lsblk'],
  },
  {
    programs: 'fdisk sfdisk parted sgdisk',
    unless: ['-l', '--list', '--print'],
    when: (step) => !mentions(/\bprint\b/)(step),
    does: ERASES,
    matches: ['sgdisk --zap-all /dev/sdb'],
    ignores: ['fdisk -l', 'parted /dev/sdb print'],
  },
  {
    programs: 'diskutil zfs zpool',
    commands: ['{erase*,partitionDisk,zeroDisk,destroy,rollback,labelclear}', 'apfs delete*'],
    unless: ['-n'],
    does: ERASES,
    matches: ['diskutil eraseDisk APFS Empty disk2', 'zfs destroy tank/data'],
    ignores: ['diskutil list'],
  },
  {
    programs: 'shutdown reboot halt poweroff stop-computer restart-computer',
    does: CHANGES_MACHINE,
    matches: ['sudo shutdown -h now'],
    ignores: ['last reboot'],
  },
  {
    programs: 'systemctl service',
    commands: ['{reboot,poweroff,halt,stop,restart,disable,mask}', '* {stop,restart}'],
    unless: ['--user'],
    does: CHANGES_MACHINE,
    matches: ['sudo systemctl stop postgresql', 'service nginx stop'],
    ignores: ['systemctl --user restart app', 'systemctl status nginx'],
  },
  {
    programs: 'crontab',
    unless: ['-l'],
    does: CHANGES_MACHINE,
    matches: ['crontab -r'],
    ignores: ['crontab -l'],
  },
  {
    programs: 'iptables ip6tables',
    options: ['-{F,X,P,D,A,I}', '--flush'],
    does: CHANGES_MACHINE,
    matches: ['sudo iptables -F'],
    ignores: ['iptables -L'],
  },
  {
    programs: 'ufw nft',
    commands: ['{disable,reset,flush}'],
    does: CHANGES_MACHINE,
    matches: ['ufw disable'],
    ignores: ['ufw status'],
  },
  {
    programs: 'kill pkill killall',
    when: endsMany,
    does: { kind: 'processes', says: 'ends every process by that name, whoever started it' },
    matches: [
      'pkill -f python',
      'killall -9 java',
      'kill $(pgrep -f python3)',
      "ps aux | grep ruby | awk '{print $2}' | xargs kill",
      'pkill -u dev',
    ],
    ignores: ['pkill -f "python server.py"', 'pkill vite', 'kill $(lsof -ti:3000)'],
  },
];
