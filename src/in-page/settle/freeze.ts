// Holds the page still while it is read and pictured.
import { native, nextFrame, within } from '../natives.js';
import { allRoots, queryAll } from '../roots.js';
import { finishAnimations, finishTransitions, holdAnimations } from './animations.js';
import { forgetLoops, freezeTimers, renewSpan } from './timers.js';
import { muteResizes } from './unseen-resize.js';

const MEDIA_MS = 2000;

/** What development servers and routers add to a page. No visitor of the built app sees them. */
const TOOLING = [
  'nextjs-portal',
  'next-route-announcer',
  '#__next-build-watcher',
  'astro-dev-toolbar',
  '#nuxt-devtools-container',
  '#vue-tracer-overlay',
  '#__vue-devtools-container__',
  '#svelte-announcer',
  '#gatsby-announcer',
  '.nuxt-route-announcer',
  '#djDebug',
  '.phpdebugbar',
];

/** `getAnimations` lists nothing inside a browser's own controls. Each has a rule, since an engine drops one that it does not know. */
const OTHER_PSEUDOS = [
  'placeholder',
  'marker',
  'backdrop',
  'details-content',
  'file-selector-button',
  '-webkit-slider-thumb',
  '-webkit-progress-value',
];

// A full-page screenshot resizes the page for a moment, which would start transitions and animations anew.
const STILL = `
*, *::before, *::after {
  transition: none !important; caret-color: transparent !important;
  animation-duration: 0s !important; animation-delay: 0s !important; animation-iteration-count: 1 !important;
}
${OTHER_PSEUDOS.map((name) => `::${name} { transition: none !important; }`).join('\n')}
${TOOLING.join(', ')} { display: none !important; }`;

let undos: (() => void)[] = [];

/** Adopted, since a content security policy would refuse a style element. */
function adoptStyles(): () => void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STILL);
  const roots = allRoots();
  for (const root of roots) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  return () => {
    for (const root of roots)
      root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
  };
}

async function rewind(video: HTMLVideoElement): Promise<void> {
  const once = (event: string): Promise<unknown> =>
    new native.Promise((resolve) => video.addEventListener(event, resolve, { once: true }));
  const willPlay = video.autoplay && video.networkState === video.NETWORK_LOADING;
  if (willPlay && video.readyState < video.HAVE_CURRENT_DATA) await once('loadeddata');
  video.pause();
  if (video.played.length === 0 && video.currentTime === 0) return;
  video.currentTime = 0;
  await once('seeked');
}

async function scrollToTop(): Promise<void> {
  const [left, top] = [scrollX, scrollY];
  if (left === 0 && top === 0) return;
  undos.push(() => native.scrollTo({ left, top, behavior: 'instant' }));
  native.scrollTo({ left: 0, top: 0, behavior: 'instant' });
  await nextFrame();
}

export async function freeze(): Promise<void> {
  if (window === top) await scrollToTop();
  freezeTimers(true);
  finishAnimations();
  undos.push(adoptStyles(), holdAnimations());
  for (const drawing of queryAll<SVGSVGElement>('svg:has(animate, animateTransform, animateMotion, set)')) {
    drawing.pauseAnimations();
    drawing.setCurrentTime(0);
  }
  const decoding = queryAll<HTMLImageElement>('img[decoding=async i]').filter((image) => image.complete);
  const media = [
    ...queryAll<HTMLVideoElement>('video').map(rewind),
    ...decoding.map((image) => image.decode()),
  ];
  if (media.length > 0) await within(MEDIA_MS, native.Promise.allSettled(media));
  muteResizes(true);
}

/** Transitions stay off, so that a state shows at once. */
export function wake(): void {
  muteResizes(false);
  forgetLoops();
  freezeTimers(false);
}

export function pause(): void {
  freezeTimers(true);
  finishAnimations();
  finishTransitions();
  undos.push(holdAnimations());
  muteResizes(true);
}

export function thaw(): void {
  muteResizes(false);
  for (const undo of undos.reverse()) undo();
  undos = [];
  freezeTimers(false);
  renewSpan('all');
}
