// Reads from a transcript that a call ended in a way of which the client tells no hook.
import { isDeepStrictEqual } from 'node:util';
import type { ClientEnding } from '../../contract/gate-messages';

export interface WatchedCall {
  tool: string;
  /** The arguments, as JSON text. */
  body: string;
  toolUseId?: string;
  turn?: string;
}

interface Row {
  /** Claude Code's. */
  message?: { content?: { tool_use_id?: string }[] };
  toolCallEnded?: string;
  toolDenialKind?: string;
  toolDenialBeforeRun?: boolean;
  permissionDecision?: { decision?: string };
  /** Codex's. */
  payload?: { type?: string; turn_id?: string };
  /** Gemini CLI's. It writes a call's row again each time that its status changes. */
  toolCalls?: { name?: string; args?: unknown; status?: string }[];
}

/** Newest first. Rows are large, so only those that have `word` in them are parsed. */
function* rowsWith(word: string, lines: string[]): Generator<Row> {
  for (const line of lines.filter((candidate) => candidate.includes(word)).reverse()) {
    try {
      yield { ...JSON.parse(line) };
    } catch {
      // It is cut short.
    }
  }
}

function claudeCodeEnding(id: string, lines: string[]): ClientEnding | undefined {
  for (const row of rowsWith(id, lines)) {
    const content = row.message?.content;
    if (!Array.isArray(content) || !content.some((block) => block.tool_use_id === id)) continue;
    if (row.toolCallEnded === 'stopped_during_run') return 'stopped';
    if (row.toolDenialBeforeRun || row.permissionDecision?.decision === 'reject') {
      return row.toolDenialKind === 'user-rejected' ? 'refused' : 'blocked';
    }
  }
  return undefined;
}

function codexEnding(turn: string, lines: string[]): ClientEnding | undefined {
  const rows = [...rowsWith('"turn_aborted"', lines)];
  return rows.some(({ payload }) => payload?.type === 'turn_aborted' && payload.turn_id === turn)
    ? 'refused'
    : undefined;
}

/** Its calls have no ID, so this goes by the newest with the same arguments. */
function geminiEnding({ tool, body }: WatchedCall, lines: string[]): ClientEnding | undefined {
  const args: unknown = JSON.parse(body);
  for (const { toolCalls } of rowsWith('"toolCalls"', lines)) {
    const same = toolCalls?.filter((call) => call.name === tool && isDeepStrictEqual(call.args, args)) ?? [];
    if (same.length > 0) return same.every(({ status }) => status === 'cancelled') ? 'refused' : undefined;
  }
  return undefined;
}

export function endingIn(lines: string[], call: WatchedCall): ClientEnding | undefined {
  if (call.turn) return codexEnding(call.turn, lines);
  return call.toolUseId ? claudeCodeEnding(call.toolUseId, lines) : geminiEnding(call, lines);
}
