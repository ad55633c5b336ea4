// Answers the gate's questions. This runs beside the agent, in the hook or in `wrap`, and is loaded only then.
import { type Answer, type Loss, type LossQuestion, noLoss, type Question } from '../contract/facts';
import { messageOf } from '../contract/refusal';
import { lookAtFiles } from './file-loss';
import { lookAtBranches, lookAtClean, lookAtDiscard, lookAtStashes } from './git-loss';
import { lookAtPush } from './push-loss';
import { versionOf } from './version';

/** Questions that are left after this long get no answer. */
const MAX_LOOKING_MS = 8000;

function noteLoss(question: LossQuestion, loss: Loss): void {
  switch (question.kind) {
    case 'files':
      return lookAtFiles(question, loss);
    case 'discard':
      return lookAtDiscard(question, loss);
    case 'clean':
      return lookAtClean(question, loss);
    case 'branches':
      return lookAtBranches(question, loss);
    case 'stashes':
      return lookAtStashes(question, loss);
    case 'push':
      return lookAtPush(question, loss);
  }
}

function lossFor(question: LossQuestion): Loss {
  const loss = noLoss();
  try {
    noteLoss(question, loss);
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    loss.unknown = syscall ? `part of it could not be read (${code})` : messageOf(error);
  }
  return loss;
}

function answerTo(question: Question): Answer | null {
  try {
    return question.kind === 'version' ? versionOf(question) : lossFor(question);
  } catch {
    return null;
  }
}

export function look(questions: Question[]): (Answer | null)[] {
  const deadline = performance.now() + MAX_LOOKING_MS;
  return questions.map((question) => (performance.now() > deadline ? null : answerTo(question)));
}
