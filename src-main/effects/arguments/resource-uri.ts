// The files that a server could open for a resource's URI.
import { unescape } from 'node:querystring';
import { absolutePath } from '../../syntax/paths';

/** One letter before a colon is a drive. */
const SCHEME = /^[a-z][a-z\d+.-]+:/i;
const FILE_PREFIX = /^file:(\/\/(localhost(?=\/))?)?(\/(?=[a-z]:))?/i;

/** Some servers parse a `file:` URI, and some only cut off its scheme, which makes `file://.env` a relative path. */
export function pathsInUri(text: string): string[] {
  const uri = text.trim();
  const url = URL.canParse(uri) ? new URL(uri) : undefined;
  if (url?.protocol !== 'file:') return SCHEME.test(uri) ? [] : [uri];
  const parsed = absolutePath(url.href, null) ?? unescape(url.pathname);
  const cut = unescape(uri.replace(FILE_PREFIX, ''));
  return absolutePath(cut, null) === parsed ? [parsed] : [parsed, cut];
}
