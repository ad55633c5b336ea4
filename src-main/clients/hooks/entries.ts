// What each client's configuration must hold for `holdpoint hook` to run. `holdpoint setup` writes it.
import { hash } from 'node:crypto';
import type { HookClient } from './hook-clients';

/** How long an installed hook may take. The hook is told the same, and answers a little sooner. */
const TIMEOUT_SECONDS = 600;
/** Codex holds up the person's next prompt for this event. */
const INTERRUPT_SECONDS = 3;
/** A hook that has not answered this long before Codex gives up on it, and runs the call, is frozen. */
const FROZEN_MARGIN_SECONDS = 5;
const FAILED = 'The Holdpoint hook failed, so this call was blocked. Ask the user to run holdpoint doctor.';

type Handler = Record<string, unknown>;

/** An item to append to the array at `hooks.EVENT`. */
export interface HookEntry {
  event: string;
  /** Without a `report` entry the client is still protected, but how its calls end is not known. */
  purpose: 'guard' | 'guard servers' | 'report';
  item: Record<string, unknown>;
}

export interface HookOptions {
  /** How the client's shell starts Holdpoint, quoted for that shell, with `--home` if it is needed. */
  launcher: string;
  /** Claude Code only: its own permission prompts go to the inbox too. */
  prompts?: boolean;
  windows?: boolean;
  /** Codex only: a shorter time than the usual for its guard. */
  seconds?: number;
}

export interface HookInstallation {
  /** A JSON file in the client's own folder: `~/.claude`, `~/.codex`, `~/.gemini` or `~/.cursor`. */
  file: string;
  /** Top-level members that the file needs. */
  required?: Record<string, unknown>;
  entries(options: HookOptions): HookEntry[];
}

function command(client: HookClient, { launcher }: HookOptions, seconds = TIMEOUT_SECONDS): string {
  return `${launcher} hook ${client} --timeout ${seconds}`;
}

function handler(client: HookClient, options: HookOptions, seconds = TIMEOUT_SECONDS): Handler {
  return { command: command(client, options, seconds), timeout: seconds };
}

function group(event: string, fields: Handler, purpose: HookEntry['purpose'] = 'guard'): HookEntry {
  return { event, purpose, item: { hooks: [{ type: 'command', ...fields }] } };
}

/** The form that only Codex 0.173 and newer read. Older ones hash it differently, and skip it as changed. */
export function codexGuardBySwitch(options: HookOptions): HookEntry {
  return group('PreToolUse', { ...handler('codex', options), onFailure: 'block' });
}

/**
 * A script for `sh` that does what `onFailure` does: it runs its arguments, and blocks if they fail or are still
 * running after `seconds`. Inside single quotes, it reads the same in every shell that a user may have, fish included.
 */
function blockOnFailure(seconds: number): string {
  return [
    // A background job is given no input unless it is passed on.
    'exec 3<&0',
    `sleep ${seconds} >/dev/null 2>&1 & timer=$!`,
    '("$@" <&3 & trap "kill -9 $!" USR1; wait $!; code=$?; kill $timer 2>/dev/null; exit $code) & run=$!',
    'wait $timer 2>/dev/null && kill -USR1 $run',
    `wait $run || { echo "${FAILED}" >&2; exit 2; }`,
  ].join('; ');
}

function codexGuard(options: HookOptions): HookEntry {
  // Its shell there may be cmd or PowerShell, and no one line blocks in both.
  if (options.windows) return codexGuardBySwitch(options);
  const { seconds = TIMEOUT_SECONDS } = options;
  const script = blockOnFailure(seconds - FROZEN_MARGIN_SECONDS);
  return group('PreToolUse', {
    command: `sh -c '${script}' sh ${command('codex', options, seconds)}`,
    timeout: seconds,
  });
}

export const HOOK_INSTALLATIONS: Record<HookClient, HookInstallation> = {
  'claude-code': {
    file: 'settings.json',
    entries(options) {
      const plain = handler('claude-code', options);
      return [
        group('PreToolUse', { ...plain, onFailure: 'block' }),
        ...(options.prompts ? [group('PermissionRequest', plain)] : []),
        group('PostToolUse', plain, 'report'),
        group('PostToolUseFailure', plain, 'report'),
      ];
    },
  },
  codex: {
    file: 'hooks.json',
    entries: (options) => [
      codexGuard(options),
      group('PostToolUse', handler('codex', options), 'report'),
      group('Interrupt', handler('codex', options, INTERRUPT_SECONDS), 'report'),
    ],
  },
  gemini: {
    file: 'settings.json',
    entries(options) {
      const plain = {
        name: 'holdpoint',
        command: command('gemini', options),
        timeout: TIMEOUT_SECONDS * 1000,
      };
      // Gemini CLI has no switch for this: it runs the call after exit code 1, which is how Node fails.
      const orBlock = options.windows
        ? `; if (-not $?) { [Console]::Error.WriteLine('${FAILED}'); exit 2 }`
        : ' || exit 2';
      return [group('BeforeTool', { ...plain, command: plain.command + orBlock }), group('AfterTool', plain)];
    },
  },
  cursor: {
    file: 'hooks.json',
    required: { version: 1 },
    entries(options) {
      const item = handler('cursor', options);
      return [
        { event: 'preToolUse', purpose: 'guard', item: { ...item, failClosed: true } },
        { event: 'beforeMCPExecution', purpose: 'guard servers', item: { ...item, failClosed: true } },
        { event: 'postToolUse', purpose: 'guard', item },
        { event: 'postToolUseFailure', purpose: 'report', item },
      ];
    },
  },
};

function snakeCase(event: string): string {
  return event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
}

export function codexTrustKey(hooksFile: string, event: string, index: number, place = 0): string {
  return `${hooksFile}:${snakeCase(event)}:${index}:${place}`;
}

/**
 * Codex silently skips a hook until it is trusted. This is what its `/hooks` screen would put in
 * `config.toml` for the hook at `place` in the group at `index` of the entry's event:
 * `hooks.state.KEY.trusted_hash = HASH`.
 */
export function codexTrust(
  hooksFile: string,
  index: number,
  options: HookOptions,
  place = 0,
  { event, item }: Pick<HookEntry, 'event' | 'item'> = codexGuard(options),
): { key: string; hash: string } {
  const { command, onFailure, timeout } = (item.hooks as Handler[])[0]!;
  // Codex hashes the entry with its defaults filled in and its keys sorted.
  const hooks = [{ async: false, command, onFailure, timeout, type: 'command' }];
  return {
    key: codexTrustKey(hooksFile, event, index, place),
    hash: `sha256:${hash('sha256', JSON.stringify({ event_name: snakeCase(event), hooks }))}`,
  };
}
