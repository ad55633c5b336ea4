import type { Caller, ToolDefinition } from '../contract/calls';
import type { ClientInfo, FromGate } from '../contract/gate-messages';
import { elements } from '../syntax/json-spans';
import { absolutePath } from '../syntax/paths';

const FETCH_TIMEOUT_MS = 5000;

/** A tool that cannot be read has no definition, and takes none of the others with it. */
function readDefinition(text: string): ToolDefinition | undefined {
  try {
    // As it will be once stored: a number too large for a double becomes null.
    const tool = JSON.parse(JSON.stringify(JSON.parse(text))) as ToolDefinition;
    return typeof tool.name === 'string' ? tool : undefined;
  } catch {
    return undefined;
  }
}

/** One relay or hook process, as the gate sees it. */
export class Peer {
  tools = new Map<string, ToolDefinition>();
  prompts: ClientInfo['prompts'] = { form: false, url: false };
  /** Set once it has caught the gate up, cancellations included. Nothing is sent unasked before that. */
  ready = false;
  closed = false;
  readonly #fetches = new Map<number, (response: string | Error) => void>();
  #fetchCount = 0;

  constructor(
    public caller: Caller,
    readonly transcriptHints: Record<string, string>,
    readonly send: (message: FromGate) => void,
  ) {}

  /** Calls a tool outside any request, and gives its JSON-RPC response. */
  readonly fetchTool = (tool: string, argumentsText: string): Promise<string> =>
    this.#fetch(tool, argumentsText);

  /** Has the relay list the tools again. If the server does not answer, the last list stands. */
  async refreshTools(): Promise<void> {
    if (this.caller.kind !== 'hook') await this.#fetch(undefined, '').catch(() => {});
  }

  /** Takes the text of a tool list. */
  learnTools(list: string): ToolDefinition[] {
    const tools = (elements(list) ?? []).flatMap((text) => readDefinition(text) ?? []);
    this.tools = new Map(tools.map((tool) => [tool.name, tool]));
    return tools;
  }

  /** Earlier roots stay, since a server may keep them. */
  learnRoots(uris: string[]): void {
    const folders = uris.flatMap((uri) => absolutePath(uri, null) ?? []);
    this.caller = { ...this.caller, folders: [...new Set([...(this.caller.folders ?? []), ...folders])] };
  }

  fetched(fetch: number, response: string): void {
    this.#fetches.get(fetch)?.(response);
  }

  close(): void {
    this.closed = true;
    for (const settle of this.#fetches.values()) settle(new Error('The agent disconnected.'));
  }

  #fetch(tool: string | undefined, body: string): Promise<string> {
    return new Promise((resolve, reject) => {
      const fetch = ++this.#fetchCount;
      const settle = (response: string | Error): void => {
        clearTimeout(timer);
        this.#fetches.delete(fetch);
        if (response instanceof Error) reject(response);
        else resolve(response);
      };
      const timer = setTimeout(
        settle,
        FETCH_TIMEOUT_MS,
        new Error('The server did not answer in 5 seconds.'),
      );
      this.#fetches.set(fetch, settle);
      this.send({ type: 'fetch', fetch, tool, body });
    });
  }
}
