// Reads from Storybook's preview how far its story has got.
import type { StoryState } from '../model/page/capture.js';
import { oneLine, truncate } from '../text/text.js';

interface Preview {
  __STORYBOOK_PREVIEW__?: { currentRender?: { phase?: string } };
  __STORYBOOK_ADDONS_CHANNEL__?: { last(event: string): unknown[] | undefined };
}

/** Storybook 8 ends with `completed`, and later ones with `finished`. */
const LAST_PHASES = /^(completed|finished|errored|aborted)$/;

const FAILURES: [event: string, lead: string][] = [
  ['playFunctionThrewException', 'its play function threw'],
  ['unhandledErrorsWhilePlaying', 'it threw while it played'],
  ['storyThrewException', 'it threw'],
  ['storyErrored', 'it could not be drawn'],
];

function failureOf({
  __STORYBOOK_ADDONS_CHANNEL__: channel,
}: Preview): [lead: string, message: string] | undefined {
  for (const [event, lead] of FAILURES) {
    const [error] = (channel?.last(event) ?? []).flat() as (
      { message?: string; title?: string } | undefined
    )[];
    if (error) return [lead, String(error.message ?? error.title)];
  }
  // Such as a story whose file does not load.
  const isShown = document.body?.classList.contains('sb-show-errordisplay');
  return isShown
    ? ['it could not be drawn', document.getElementById('error-message')?.textContent ?? '']
    : undefined;
}

/** Null while the story is still loading or playing. */
export function storyState(): StoryState | null {
  const preview = window as Preview;
  const failure = failureOf(preview);
  if (!failure)
    return LAST_PHASES.test(preview.__STORYBOOK_PREVIEW__?.currentRender?.phase ?? '') ? {} : null;
  // Testing Library follows its message with a coloured print of the whole page.
  const [message = ''] = failure[1].trim().split(/\n\s*\n\s*Ignored nodes/);
  const clause = oneLine(message.replace(/\p{Cc}\[\d+m/gu, '')).replace(/\.$/, '');
  return { failure: `${failure[0]}: ${truncate(clause, 300)}` };
}
