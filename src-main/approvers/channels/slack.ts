import { z } from 'zod';
import type { ChannelSettings } from '../../config/channel-schema';
import { messageOf } from '../../contract/refusal';
import { inBackground } from '../background';
import {
  type Channel,
  type ChannelContext,
  type Message,
  RateLimited,
  requireSecret,
  Undeliverable,
} from './channel';
import { post } from './post';
import { SlackSocket } from './slack-socket';

const PASSING_ERRORS = ['internal_error', 'fatal_error', 'service_unavailable', 'request_timeout'];

const pressSchema = z.object({
  type: z.literal('block_actions'),
  user: z.object({ id: z.string() }),
  actions: z.tuple([z.object({ action_id: z.enum(['approve', 'reject']), value: z.string() })]),
});

interface SlackAnswer {
  ok: boolean;
  error?: string;
  channel?: string;
  ts?: string;
}

/** The text of a rich text element is never read as a mention, a link or formatting. */
function richText(elements: object[], type = 'rich_text_section'): object {
  return { type: 'rich_text', elements: [{ type, elements }] };
}

function literal(text: string, type?: string): object {
  return richText([{ type: 'text', text }], type);
}

function button(label: string, id: string, rest: object): object {
  return { type: 'button', action_id: id, text: { type: 'plain_text', text: label }, ...rest };
}

function blocksOf({ title, lines, link, request, offersApprove }: Message): object[] {
  const value = `${request?.id} ${request?.hash}`;
  const buttons = [
    // First, so that the keyboard lands on it and not on a decision.
    button(request ? 'Review' : 'Open Holdpoint', 'open', { url: link }),
    request && button('Reject', 'reject', { value, style: 'danger' }),
    offersApprove && button('Approve', 'approve', { value, style: 'primary' }),
  ];
  const [opening, brief, ...rest] = lines;
  const heading = [
    { type: 'text', text: title, style: { bold: true } },
    { type: 'text', text: `\n${request ? opening : lines.join('\n')}` },
  ];
  return [
    richText(heading),
    ...(request ? [literal(brief!, 'rich_text_preformatted'), literal(rest.join('\n'))] : []),
    { type: 'actions', elements: buttons.filter(Boolean) },
  ];
}

/** `text` is what a phone's notification shows, and Slack reads these three characters in it as syntax. */
function content(text: string, blocks = [literal(text)]): object {
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return { text: escaped, blocks, mrkdwn: false, parse: 'none', unfurl_links: false, unfurl_media: false };
}

export function open({
  settings,
  secrets,
  signal,
  pressed,
}: ChannelContext<ChannelSettings['slack']>): Channel {
  const headers = { authorization: `Bearer ${requireSecret(secrets.botToken, 'Slack bot token')}` };

  async function call(method: string, fields: object): Promise<SlackAnswer> {
    const body = JSON.stringify(fields);
    const response = await post(`${settings.url}/${method}`, { headers, body, signal, explainedBy: 'error' });
    const answer = (await response.json()) as SlackAnswer;
    if (answer.ok) return answer;
    const problem = `Slack answered ${answer.error}`;
    if (/^rate_?limited$/.test(answer.error ?? '')) throw new RateLimited(problem, undefined);
    throw PASSING_ERRORS.includes(answer.error ?? '') ? new Error(problem) : new Undeliverable(problem);
  }

  function onInteraction(payload: unknown): void {
    const { data } = pressSchema.safeParse(payload);
    if (!data) return;
    const [{ action_id: decision, value }] = data.actions;
    const [id = '', hash = ''] = value.split(' ');
    const explain = (error: unknown): Promise<unknown> =>
      call('chat.postMessage', { channel: data.user.id, ...content(messageOf(error)) });
    inBackground(pressed({ address: data.user.id, id, hash, decision }).catch(explain));
  }

  const appToken = requireSecret(secrets.appToken, 'Slack app-level token');
  const socket = new SlackSocket(settings.url, appToken, signal, onInteraction);
  return {
    async send(message, member) {
      await socket.connect();
      const fields = { channel: member, ...content(message.title, blocksOf(message)) };
      const { channel, ts } = await call('chat.postMessage', fields);
      return `${channel} ${ts}`;
    },
    async replace(receipt, text) {
      const [channel, ts] = receipt.split(' ');
      await call('chat.update', { channel, ts, ...content(text) });
    },
  };
}
