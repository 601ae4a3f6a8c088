// The Node side of the recorder, through which the adapters for Firefox and WebDriver evaluate.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PageEvent, RecordedEvents, RecorderReply, RecorderSettings } from '../model/index.js';
import { RECORDER } from '../model/index.js';
import { withoutFragment } from '../url/url.js';
import { logDropped } from '../util/debug.js';
import { packageFile } from '../util/package-file.js';
import type { Frame, RequestListener, RequestStart, TabListener } from './port.js';

/** For the engine to take in an answer that no script awaits, such as a font or a background image. */
const DIGEST_MS = 25;

let source: string | undefined;

/** `send` is an expression for the function that carries happenings out. */
export function recorderScript(settings: RecorderSettings, send = 'undefined'): string {
  source ??= readFileSync(packageFile('dist/in-page/recorder.js'), 'utf8');
  return `${source};${RECORDER}.start(${JSON.stringify(settings)}, ${send});`;
}

export function tell(listener: TabListener | undefined, happening: PageEvent): void {
  if ('logged' in happening) listener?.logged(happening.logged);
  else listener?.dialogOpened(happening.dialog);
}

export interface LinkOptions {
  listener(): TabListener | undefined;
  /** All that should have run in a document before its own scripts. It is run late where it has not. */
  preload(): string;
  /** How long the page's own view of its requests may differ from uiv's. */
  patienceMs: number;
}

export interface Evaluation {
  /** Evaluates an expression that gives a string, or a promise of one. */
  send(expression: string): Promise<unknown>;
  heard?(news: RecordedEvents): void;
  timeoutMs?: number;
}

export interface RecorderLink {
  /** Tells the listener of a request, which is underway until it ends. `origin` is where its redirects began. */
  requested(request: RequestStart, origin?: string): RequestListener;
  /** Evaluates once the page and uiv agree on which requests are underway, and returns when they do again. */
  evaluate(expression: string, evaluation: Evaluation): Promise<unknown>;
  /** Forgets the last visit. */
  reset(): void;
}

export function createRecorderLink(options: LinkOptions): RecorderLink {
  const underway = new Set<{ urls: string[] }>();
  const givenUp = new Set<string>();
  let lastEndMs = 0;
  const known = (): string[] => [...givenUp, ...[...underway].flatMap(({ urls }) => urls)];

  async function run(expression: string, evaluation: Evaluation): Promise<RecorderReply> {
    const untilMs = performance.now() + options.patienceMs;
    for (let preload = ''; ;) {
      const call = `${RECORDER}.run(() => (${expression}\n), ${JSON.stringify(known())}, ${evaluation.timeoutMs})`;
      const json = await evaluation.send(`(() => {${preload}\nreturn window.${RECORDER} ? ${call} : ''})()`);
      if (!json && preload)
        throw new Error('The document takes no script, and has no context to evaluate in.');
      preload = json ? '' : `if (!window.${RECORDER}) {${options.preload()}\n}`;
      if (!json) continue;
      const answer = JSON.parse(json as string) as RecorderReply;
      for (const happening of answer.news.happenings) tell(options.listener(), happening);
      evaluation.heard?.(answer.news);
      if (!('unsettled' in answer)) return answer;
      if (performance.now() > untilMs) for (const url of answer.news.awaited) givenUp.add(url);
    }
  }

  return {
    requested(request, origin = request.url) {
      const entry = { urls: [request.url, origin].map(withoutFragment) };
      const listener = options.listener()?.requested(request);
      underway.add(entry);
      return {
        responded: (response) => listener?.responded(response),
        ended(...outcome) {
          if (!underway.delete(entry)) return;
          lastEndMs = performance.now();
          listener?.ended(...outcome);
        },
      };
    },
    async evaluate(expression, evaluation) {
      const digestMs = lastEndMs + DIGEST_MS - performance.now();
      if (digestMs > 0) await sleep(digestMs);
      const answer = await run(expression, evaluation);
      const urls = new Set(known());
      // The answer stands, even if the page has moved on by now.
      if (answer.news.awaited.some((url) => !urls.has(url)))
        await run('0', evaluation).catch(logDropped('evaluating in a frame'));
      if ('error' in answer) throw new Error(answer.error);
      return 'value' in answer ? answer.value : undefined;
    },
    reset() {
      underway.clear();
      givenUp.clear();
    },
  };
}

/** Empties the storage of the frames' origins. False where something is left, or one of `origins` is out of reach. */
export async function wipeStorage(frames: Frame[], origins: string[]): Promise<boolean> {
  const wiped = await Promise.all(
    frames.map((frame) => frame.evaluate(`${RECORDER}.wipe().then((empty) => empty && location.origin)`)),
  );
  return !wiped.includes(false) && origins.every((origin) => wiped.includes(origin));
}
