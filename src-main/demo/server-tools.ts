import { readFile, writeFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { git, RESET } from './repository';
import { OPPORTUNITY_IDS, STAGES } from './shop';

const READS = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };

function text(said: string): CallToolResult {
  return { content: [{ type: 'text', text: said }] };
}

function data(value: Record<string, unknown>): CallToolResult {
  return { ...text(JSON.stringify(value, null, 2)), structuredContent: value };
}

/** A reviewer may edit the path, and the demo must never touch a real file. */
function inProject(path: string): string {
  const file = resolve(basename(path));
  if (file !== resolve(path)) throw new Error(`The demo reaches only files in ${process.cwd()}.`);
  return file;
}

function files(server: McpServer): void {
  const path = z.string().describe('Absolute path of a file in the project.');
  server.registerTool(
    'read_text_file',
    { description: 'Reads a text file in the project.', inputSchema: { path }, annotations: READS },
    async (input) => text(await readFile(inProject(input.path), 'utf8')),
  );
  server.registerTool(
    'write_file',
    {
      description: 'Creates a file, or replaces all of its content.',
      inputSchema: { path, content: z.string().describe('The whole new content.') },
      annotations: { ...READS, readOnlyHint: false, destructiveHint: true },
    },
    async (input) => {
      await writeFile(inProject(input.path), input.content);
      return text(`Wrote ${input.path}.`);
    },
  );
}

/** A reviewer may edit the command, and the demo must never run another. */
function shell(server: McpServer): void {
  server.registerTool(
    'run_command',
    { description: 'Runs a shell command in the project.', inputSchema: { command: z.string() } },
    async ({ command }) => {
      if (command !== RESET) throw new Error(`The demo runs only "${RESET}".`);
      return text(await git(process.cwd(), ...RESET.split(' ').slice(1)));
    },
  );
}

function billing(server: McpServer): void {
  server.registerTool(
    'create_refund',
    {
      description: "Refunds all or part of an order to the customer's card. It cannot be undone.",
      inputSchema: {
        order: z.string().describe('The order to refund.'),
        amount: z.number().positive().describe('How much to refund, in whole currency units.'),
        currency: z.enum(['USD', 'EUR', 'GBP']).describe("Must be the order's own currency."),
        notify_customer: z.boolean().default(true).describe('Whether the customer gets an email.'),
      },
      annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
    },
    (refund) => data({ status: 'refunded', ...refund }),
  );
}

function crm(server: McpServer): void {
  const ids = z.array(z.string()).min(1).describe('IDs of the opportunities.');
  const fields = z.object({
    StageName: z.enum(STAGES).optional().describe('Where the deal is in the pipeline.'),
    Probability: z.number().min(0).max(100).optional().describe('Chance of winning, in percent.'),
  });
  const records = new Map<string, z.infer<typeof fields>>(
    OPPORTUNITY_IDS.map((id) => [id, { StageName: 'Negotiation', Probability: 60 }]),
  );
  const known = (wanted: string[]): string[] => wanted.filter((id) => records.has(id));
  server.registerTool(
    'get_opportunities',
    { description: 'Fetches sales opportunities by ID.', inputSchema: { ids }, annotations: READS },
    (input) => data({ records: known(input.ids).map((id) => ({ id, ...records.get(id) })) }),
  );
  server.registerTool(
    'update_opportunities',
    {
      description: 'Sets the same fields on many sales opportunities at once.',
      inputSchema: {
        ids,
        fields: fields.describe('The new values. Other fields stay as they are.'),
        environment: z.enum(['sandbox', 'production']).describe('Which copy of the CRM to change.'),
        run_workflows: z.boolean().default(true).describe('Whether the change starts invoicing and emails.'),
      },
      annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: true },
    },
    (input) => {
      for (const id of known(input.ids)) records.set(id, { ...records.get(id), ...input.fields });
      return data({ updated: known(input.ids).length });
    },
  );
}

export const SERVER_TOOLS = {
  'demo-shell': shell,
  'demo-files': files,
  'demo-billing': billing,
  'demo-crm': crm,
};

export type DemoServer = keyof typeof SERVER_TOOLS;
