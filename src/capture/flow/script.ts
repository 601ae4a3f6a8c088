// Runs a flow's `script` step: the default export of the user's own file.
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import { escapeRegExp, formatDuration } from '../../text/text.js';
import { DeadlineError } from '../../util/deadline.js';
import { messageOf } from '../../util/error.js';
import { act, grantTime, type Player, StepFailure } from './player.js';

const SLICE_MS = 250;

/** The page, which also notes each call to it: a script that hangs has no stack to show where. */
const noting = <Page extends object>(page: Page, note: (stack?: string) => void): Page =>
  new Proxy(page, {
    get(target, name): unknown {
      note(new Error().stack);
      const value: unknown = Reflect.get(target, name);
      return typeof value === 'function' ? value.bind(target) : value;
    },
  });

export async function runScript({ visit, side }: Player, file: string): Promise<void> {
  const { appUrl, timeouts } = visit.settings;
  if (!visit.tab.puppeteerPage)
    throw new StepFailure('this engine has no Puppeteer page to run a script with');
  const { href } = pathToFileURL(file);
  const frame = new RegExp(`(?:${escapeRegExp(href)}|${escapeRegExp(file)}):(\\d+)`);
  const lineIn = (stack = ''): string | undefined => frame.exec(stack)?.[1];
  let lastLine: string | undefined;
  const page = noting(
    await visit.guard(visit.tab.puppeteerPage()),
    (stack) => (lastLine = lineIn(stack) ?? lastLine),
  );

  async function run(): Promise<void> {
    const { default: script } = (await import(href)) as { default?: unknown };
    if (typeof script !== 'function') throw new Error('its default export is not a function');
    const call = (): unknown => script({ page, side, url: appUrl });
    // An endless loop before its first `await` would stop uiv itself.
    await runInNewContext('call()', { call }, { timeout: timeouts.stepMs });
  }

  /** A script waits in real time, so the page's timers get as much of theirs. */
  async function whileTimePasses(work: Promise<void>): Promise<void> {
    const ended = work.then(
      () => true,
      () => true,
    );
    const untilMs = performance.now() + timeouts.stepMs;
    do await grantTime(visit, SLICE_MS);
    while (!(await Promise.race([ended, sleep(SLICE_MS, false)])) && performance.now() < untilMs);
  }

  visit.requests.forgetAnswers();
  const work = run();
  const late = `it did not end within ${formatDuration(timeouts.stepMs)}, the limit of \`timeouts.step\``;
  try {
    await Promise.all([
      visit.guard(work, { timeoutMs: timeouts.stepMs, reason: late }),
      whileTimePasses(work),
    ]);
  } catch (error) {
    const isStopped = Reflect.get(Object(error), 'code') === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    const line =
      (error instanceof Error && !(error instanceof DeadlineError) && lineIn(error.stack)) || lastLine;
    throw new StepFailure(
      `${basename(file)}${line ? `:${line}` : ''}: ${isStopped ? late : messageOf(error)}`,
    );
  }
  await act(visit, () => Promise.resolve());
}
