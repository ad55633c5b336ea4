import { parseArgs } from 'node:util';
import { requestOfRoute } from '../contract/request-id';

export const LINK_SCHEME = 'holdpoint';

/** What a start of the app asks for. A second start hands its own to the first. */
export interface Launch {
  home?: string;
  /** Stay in the tray, as at login or when `wrap` starts the app. */
  background: boolean;
  demo: boolean;
  route?: string;
}

/** Any web page or program can open a link, so a link can name a card and nothing more. */
export function routeOfLink(link: string): string {
  const id = requestOfRoute(/^holdpoint:\/(.*?)\/?$/.exec(link)?.[1] ?? '');
  return id ? requestRoute(id) : '/';
}

export function requestRoute(id: string): string {
  return `/requests/${id}`;
}

export function readLaunch(args: string[]): Launch {
  // Not strict: Chromium has switches of its own.
  const { values, positionals } = parseArgs({ args, strict: false, options: { home: { type: 'string' } } });
  const link = positionals.find((arg) => arg.startsWith(`${LINK_SCHEME}:`));
  return {
    home: typeof values.home === 'string' ? values.home : undefined,
    background: values.background === true,
    demo: values.demo === true,
    route: link && routeOfLink(link),
  };
}
