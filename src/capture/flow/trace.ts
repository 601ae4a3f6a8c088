// Notes what each step of a flow left behind.
import type { Picture, StepTrace } from '../../model/index.js';
import { truncate } from '../../text/text.js';
import { appRelative, withoutApp } from '../../url/url.js';
import { logAndReturn, logDropped } from '../../util/debug.js';
import { sha1 } from '../../util/hash.js';
import type { Visit } from '../visit.js';
import { createLogCursor } from './log-cursor.js';

const MAX_ENTRIES = 20;
const PICTURE_MS = 5000;
/** The message that explains a failed step may be below the fold. */
const MAX_FAILURE_SCREENS = 4;

export type Tracer = (
  stepNumber: number,
  hasFailed: boolean,
) => Promise<Pick<StepTrace, 'url' | 'screenshot' | 'console' | 'requests'>>;

/** `save` stores a step's PNG, and returns its path in the run folder. */
export function createTracer(
  visit: Visit,
  save: (png: Uint8Array, stepNumber: number) => Promise<string>,
): Tracer {
  const { appUrl, viewport } = visit.settings;
  const news = createLogCursor();
  const pictures = new Map<string, Picture>();

  async function shoot(hasFailed: boolean): Promise<{ png: Uint8Array; height: number }> {
    const wanted = hasFailed
      ? await visit.ask('pageHeight').catch(logAndReturn("reading a page's height", 0))
      : 0;
    const height = Math.min(Math.max(wanted, viewport.height), MAX_FAILURE_SCREENS * viewport.height);
    return { png: await visit.tab.screenshot(height), height };
  }

  async function picture(stepNumber: number, hasFailed: boolean): Promise<Picture | undefined> {
    const deadline = { timeoutMs: PICTURE_MS, reason: 'no picture' };
    // A page that hangs has none, and its step says why.
    const shot = await visit
      .guard(shoot(hasFailed), deadline)
      .catch(logDropped("taking a step's screenshot"));
    if (!shot) return undefined;
    const { png, height } = shot;
    const hash = sha1(png);
    if (!pictures.has(hash))
      pictures.set(hash, { path: await save(png, stepNumber), width: viewport.width, height });
    return pictures.get(hash);
  }

  return async (stepNumber, hasFailed) => ({
    url: visit.tab.url().startsWith('http') ? appRelative(appUrl, visit.tab.url()) : undefined,
    screenshot: await picture(stepNumber, hasFailed),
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
      .map((request) => ({
        method: request.method,
        url: truncate(appRelative(appUrl, request.url), 300),
        status: request.status,
        failure: request.failure,
        fields: request.method === 'GET' ? undefined : request.payload && Object.keys(request.payload),
        reply: visit.requests.refusalOf(request),
      })),
  });
}
