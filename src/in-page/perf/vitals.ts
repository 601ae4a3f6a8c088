// The Core Web Vitals as web-vitals defines them, each with the element behind it.
import { onCLS, onFCP, onINP, onLCP, onTTFB } from 'web-vitals/attribution';
import type { Interaction, NamedElement, Sample } from '../../model/perf/perf-record.js';
import { delay, idle, native, nextFrame } from '../natives.js';
import { controlAround } from './controls.js';
import { nameElement } from './name.js';
import { describeShift, watchArrivals } from './shifts.js';

/** The browser reports no shorter interaction, but for the first. */
const MIN_EVENT_MS = 16;
const REPORT_MS = 2000;
/** It rounds durations to 8 ms. */
const ROUNDING_MS = 16;

export const vitals: Pick<Sample, 'values' | 'largestPaint' | 'shift'> = { values: {} };
let slowest: Interaction | undefined;
/** How long the slowest click held up the page, by the probe's own clock. */
let heldMs = 0;

// Named at once, since the element may be gone when the metric is read.
const generateTarget = (node: Node | null): string => native.stringify(nameElement(node));
const named = (target: string | undefined): NamedElement =>
  target?.startsWith('{') ? (JSON.parse(target) as NamedElement) : nameElement(undefined);

export function watchVitals(): void {
  const { values } = vitals;
  const reportAllChanges = true;
  let worstShift: LayoutShift | undefined;
  onTTFB(({ value }) => (values.ttfb = Math.round(value)));
  onFCP(({ value }) => {
    values.fcp = Math.round(value);
    values.cls ??= 0;
    watchArrivals();
  });
  onLCP(
    ({ value, attribution }) => {
      values.lcp = Math.round(value);
      vitals.largestPaint = {
        ...named(attribution.target),
        url: attribution.url?.startsWith('http') ? attribution.url : undefined,
        requestDelayMs: Math.round(attribution.resourceLoadDelay),
        downloadMs: Math.round(attribution.resourceLoadDuration),
        renderDelayMs: Math.round(attribution.elementRenderDelay),
      };
    },
    { reportAllChanges, generateTarget },
  );
  onCLS(
    ({ value, attribution: { largestShiftEntry } }) => {
      values.cls = Number(value.toFixed(4));
      if (largestShiftEntry && largestShiftEntry !== worstShift)
        vitals.shift = describeShift(largestShiftEntry);
      worstShift = largestShiftEntry;
    },
    { reportAllChanges },
  );
  onINP(
    ({ value, attribution: { interactionTarget, processingDuration, longestScript } }) => {
      slowest = {
        ...named(interactionTarget),
        durationMs: Math.round(value),
        handlerMs: Math.round(processingDuration),
        script: longestScript?.entry.sourceURL || undefined,
      };
    },
    {
      reportAllChanges,
      durationThreshold: MIN_EVENT_MS,
      generateTarget: (node) => generateTarget(controlAround(node) ?? null),
    },
  );
  for (const type of ['pointerdown', 'click'])
    native.addEventListener(
      type,
      ({ timeStamp }) =>
        native.requestAnimationFrame(() => (heldMs = Math.max(heldMs, native.now() - timeStamp))),
      true,
    );
}

export async function slowestClick(): Promise<Interaction | undefined> {
  await nextFrame();
  await nextFrame();
  await idle();
  // The browser tells of a click only after the frame is on the screen, which a busy machine puts off.
  const untilMs = native.now() + REPORT_MS;
  while ((slowest?.durationMs ?? -Infinity) < heldMs - 2 * ROUNDING_MS && native.now() < untilMs)
    await delay(10);
  heldMs = 0;
  return slowest;
}
