import { countOf, formatBytes } from '../../contract/counts';
import type { SaveSummary } from '../../contract/saves';
import { Saves } from '../../saves/saves';
import { printableLine } from '../../syntax/printable';
import type { Home } from '../../system/home';
import { printJson } from '../commands/print';
import { plain, styled } from '../setup/output';

const MAX_LISTED = 30;

export function timeOf({ at }: SaveSummary): string {
  // Swedish writes local time as 2026-03-01 14:05:09.
  return new Date(at).toLocaleString('sv-SE');
}

function linesFor(save: SaveSummary): string {
  const { id, project, before, files, bytes, hasHistory, unsaved } = save;
  const holds = [
    ...(files > 0 ? [`${countOf(files, 'file')} (${formatBytes(bytes)})`] : []),
    ...(hasHistory ? ['commits'] : []),
    ...(unsaved.count > 0 ? [`${unsaved.count} not saved`] : []),
  ];
  const place = plain(printableLine(project ?? 'no project'));
  return `${styled('bold', id)}  ${timeOf(save)}  ${place}  ${holds.join(', ')}\n  before ${printableLine(before)}`;
}

export async function listSaves(home: Home, json: boolean): Promise<void> {
  const saves = await new Saves(home).list();
  if (json) return printJson(saves);
  if (saves.length === 0) {
    return console.log('There are no saves yet. One is made before an agent changes files.');
  }
  const shown = process.stdout.isTTY ? saves.slice(0, MAX_LISTED) : saves;
  console.log(shown.map(linesFor).join('\n'));
  if (shown.length < saves.length) {
    console.log(`\n${countOf(saves.length - shown.length, 'older save')}: holdpoint saves | less`);
  }
}
