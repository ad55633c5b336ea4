// The three things that Holdpoint adds to what passes: the status tool, the reason and the note.
import { NOTE_PROPERTY, REASON_PROPERTY, statusToolName } from '../contract/calls';
import { elements, members, textAt, withMember } from '../syntax/json-spans';
import { contentsOf } from './resource-reads';

const REASON_SCHEMA = JSON.stringify({
  type: 'string',
  description: 'Why you are making this call, in a sentence, for the person who may review it.',
});

const NOTE_SCHEMA = JSON.stringify({
  type: 'string',
  description: 'A message from the reviewer of this call.',
});

/** With any of these, one more property could change what the schema accepts. */
const NOT_PLAIN = new Set([
  '$ref',
  '$dynamicRef',
  'allOf',
  'anyOf',
  'oneOf',
  'not',
  'if',
  'maxProperties',
  'propertyNames',
  'patternProperties',
  'const',
  'enum',
]);

function isPlainObjectSchema(schema: string | undefined): boolean {
  const keywords = schema === undefined ? undefined : members(schema);
  return (
    !!keywords && textAt(schema!, 'type') === '"object"' && !keywords.some(({ key }) => NOT_PLAIN.has(key))
  );
}

/** The note fits a schema that it was added to, and any that nowhere restricts an object's keys. */
export function allowsNote(schema: string | undefined): boolean {
  const restricts =
    /"(additionalProperties|unevaluatedProperties|maxProperties|propertyNames|patternProperties|const|enum|not)"/;
  return schema === undefined || isPlainObjectSchema(schema) || !restricts.test(schema);
}

function withProperty(tool: string, schemaKey: string, property: string, schema: string): string {
  const path = [schemaKey, 'properties', property];
  const fits = isPlainObjectSchema(textAt(tool, schemaKey)) && textAt(tool, ...path) === undefined;
  return fits ? withMember(tool, path, schema) : tool;
}

function statusTool(server: string): string {
  return JSON.stringify({
    name: statusToolName(server),
    description:
      `Waits for the outcome of a call to ${server} that Holdpoint held for a person's approval, and returns ` +
      'its result. Use it only when a reply gave you a request ID. It cannot approve anything.',
    inputSchema: {
      type: 'object',
      properties: {
        id: { type: 'string', description: 'The request ID, which starts with req_.' },
        withdraw: { type: 'boolean', description: 'Withdraw the request if it has not run yet.' },
      },
      required: ['id'],
    },
  });
}

/** Changes one page of a `tools/list` response. The status tool goes on the first page alone. */
export function withAdditions(response: string, server: string, firstPage: boolean): string {
  const tools = elements(textAt(response, 'result', 'tools') ?? '');
  if (!tools) return response;
  const changed = tools.map((tool) =>
    withProperty(
      withProperty(tool, 'inputSchema', REASON_PROPERTY, REASON_SCHEMA),
      'outputSchema',
      NOTE_PROPERTY,
      NOTE_SCHEMA,
    ),
  );
  if (firstPage) changed.push(statusTool(server));
  return withMember(response, ['result', 'tools'], `[${changed.join()}]`);
}

/** Puts a note where every client will show it to the model: some show only text, some only structure. */
export function withNote(holder: string, note: string, schemaAllows: boolean, at = ['result']): string {
  const parent = at.slice(0, -1);
  const message = textAt(holder, ...parent, 'error', 'message');
  if (message?.startsWith('"')) {
    return withMember(
      holder,
      [...parent, 'error', 'message'],
      JSON.stringify(`${JSON.parse(message)}\n${note}`),
    );
  }
  if (textAt(holder, ...at) === undefined) return holder;
  const contents = contentsOf(holder, at);
  if (contents) {
    contents.push(JSON.stringify({ uri: 'holdpoint:note', mimeType: 'text/plain', text: note }));
    return withMember(holder, [...at, 'contents'], `[${contents.join()}]`);
  }
  const blocks = [
    ...(elements(textAt(holder, ...at, 'content') ?? '') ?? []),
    JSON.stringify({ type: 'text', text: note }),
  ];
  const noted = withMember(holder, [...at, 'content'], `[${blocks.join()}]`);
  const structured = schemaAllows && textAt(holder, ...at, 'structuredContent') !== undefined;
  return structured
    ? withMember(noted, [...at, 'structuredContent', NOTE_PROPERTY], JSON.stringify(note))
    : noted;
}

const SHOWN_AS_ERROR =
  'The call itself did not fail: it is marked as an error only so that you are shown this note.';

/** For a note that must arrive. Where the structure cannot hold it, the result becomes text that clients show. */
export function withNoteShown(holder: string, note: string, schemaAllows: boolean, at = ['result']): string {
  const structure = textAt(holder, ...at, 'structuredContent');
  if (structure === undefined || (schemaAllows && structure.startsWith('{'))) {
    return withNote(holder, note, true, at);
  }
  const failed = textAt(holder, ...at, 'isError') === 'true';
  const textOnly = withMember(
    withMember(holder, [...at, 'structuredContent'], undefined),
    [...at, 'isError'],
    'true',
  );
  return withNote(textOnly, `Result: ${structure}\n${note}${failed ? '' : `\n${SHOWN_AS_ERROR}`}`, false, at);
}
