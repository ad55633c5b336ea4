import type { Call } from '../contract/calls';
import { readingOf, withAnswers } from '../effects/reading';
import { look } from './look';

/** A call with all its facts, looked at by this process. It is for calls that no agent is making. */
export function lookedAtHere(call: Call): Call {
  const questions = readingOf(call).unanswered;
  return questions.length === 0 ? call : lookedAtHere(withAnswers(call, questions, look(questions)));
}
