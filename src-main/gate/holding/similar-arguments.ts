// Tells whether a new call answers "Ask the agent again". Its arguments may be fresh, so that can be a guess.
import type { JsonObject } from '../../contract/json';
import { isContainer, plainText, walk } from '../../evidence/json-values';

/** Each word of each value, with the property that it is in. */
function wordsIn(args: JsonObject): Set<string> {
  const words = new Set<string>();
  walk(args, (value, path) => {
    if (isContainer(value)) return;
    const property = path.filter((key) => typeof key === 'string').join('.');
    for (const word of plainText(value).split(/\s+/)) words.add(`${property} ${word}`);
  });
  return words;
}

/** From 0 to 1. Undefined if more than one word differs, and so do most of them. */
function likeness(one: Set<string>, other: Set<string>): number | undefined {
  const shared = [...one].filter((word) => other.has(word)).length;
  const total = Math.max(one.size, other.size, 1);
  return total - shared <= 1 || shared * 2 >= total ? shared / total : undefined;
}

/** The candidate that the arguments are like, if they are more like it than any other. */
export function likeliest<Candidate extends { args: JsonObject }>(
  args: JsonObject,
  candidates: Candidate[],
): Candidate | undefined {
  if (candidates.length === 0) return undefined;
  const words = wordsIn(args);
  const [best, next] = candidates
    .flatMap((candidate) => {
      const score = likeness(words, wordsIn(candidate.args));
      return score === undefined ? [] : { candidate, score };
    })
    .sort((one, other) => other.score - one.score);
  return best?.score === next?.score ? undefined : best?.candidate;
}
