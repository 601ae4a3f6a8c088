// Notes what each step of a flow left behind.
import { createHash } from 'node:crypto';
import type { Picture, StepTrace } from '../../model/index.js';
import { truncate } from '../../text/text.js';
import { appRelative, withoutApp } from '../../url/url.js';
import { logDropped } from '../../util/debug.js';
import type { Visit } from '../visit.js';
import { createLogCursor } from './log-cursor.js';

const MAX_ENTRIES = 20;
const PICTURE_MS = 5000;

export type Tracer = (
  stepNumber: number,
) => Promise<Pick<StepTrace, 'url' | 'screenshot' | 'console' | 'requests'>>;

/** `save` stores a step's PNG, and returns its path in the run folder. */
export function createTracer(
  visit: Visit,
  save: (png: Uint8Array, stepNumber: number) => Promise<string>,
): Tracer {
  const { appUrl, viewport } = visit.settings;
  const news = createLogCursor();
  const pictures = new Map<string, Picture>();

  async function picture(stepNumber: number): Promise<Picture | undefined> {
    const deadline = { timeoutMs: PICTURE_MS, reason: 'no picture' };
    // A page that hangs has none, and its step says why.
    const png = await visit
      .guard(visit.tab.screenshot(viewport.height), deadline)
      .catch(logDropped("taking a step's screenshot"));
    if (!png) return undefined;
    const hash = createHash('sha1').update(png).digest('hex');
    if (!pictures.has(hash)) pictures.set(hash, { path: await save(png, stepNumber), ...viewport });
    return pictures.get(hash);
  }

  return async (stepNumber) => ({
    url: visit.tab.url().startsWith('http') ? appRelative(appUrl, visit.tab.url()) : undefined,
    screenshot: await picture(stepNumber),
    console: news
      .console(visit.console.snapshot().entries)
      .slice(0, MAX_ENTRIES)
      .map(({ level, text }) => ({ level, text: truncate(withoutApp(appUrl, text), 300) })),
    requests: news
      .requests(visit.requests.snapshot().records)
      .filter(
        ({ type, status = 0, outcome }) =>
          /^(document|api)$/.test(type) || status >= 400 || outcome === 'failed',
      )
      .slice(0, MAX_ENTRIES)
      .map(({ method, url, status, failure }) => ({
        method,
        url: truncate(appRelative(appUrl, url), 300),
        status,
        failure,
      })),
  });
}
