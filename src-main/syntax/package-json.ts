import type { Package } from '../contract/facts';

/** Undefined if it does not parse. */
export function manifestIn(text: string): Record<string, unknown> | undefined {
  try {
    return Object(JSON.parse(text.replace(/^\uFEFF/, ''))) as Record<string, unknown>;
  } catch {
    return undefined;
  }
}

export function packageIn(folder: string, text: string): Package | undefined {
  const manifest = manifestIn(text);
  if (!manifest) return undefined;
  const scripts = Object.entries(Object(manifest.scripts)).filter(([, line]) => typeof line === 'string');
  return {
    folder,
    name: typeof manifest.name === 'string' ? manifest.name : '',
    scripts: Object.fromEntries(scripts) as Package['scripts'],
  };
}
