// The page's clock. It runs at its true pace, but can be wound forward, so that uiv never sleeps
// through a timer and both apps are seen at the same moment of their lives.
import type { AgentSettings } from '../../model/page/agent.js';
import { native } from '../natives.js';
import { installTrueTimes } from './true-times.js';

let skippedMs = 0;

export const pageNow = (): number => native.now() + skippedMs;

export function windTo(timeMs: number): void {
  skippedMs += Math.max(0, timeMs - pageNow());
}

export const toPageTime = (nativeMs: number): number => nativeMs + skippedMs;

export function installClock({ clockMs: startMs, rawTimes }: AgentSettings): void {
  const trueNow = native.Date.now;
  const installedAtMs = native.now();
  const now = (): number => Math.floor(startMs + pageNow() - installedAtMs);
  performance.now = pageNow;
  window.Date = new Proxy(native.Date, {
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? args : [now()], newTarget) as Date,
    apply: () => new native.Date(now()).toString(),
  });
  native.Date.now = now;
  native.Date.prototype.constructor = window.Date;
  if (!rawTimes) installTrueTimes(() => now() - trueNow());
}
