// The part of the agent that explores: it names controls for a flow, and watches what an action does.
import type { Aftermath, Controls, ExploreAgent, ExploreSettings } from '../../model/explore/explore.js';
import { type Locator, LOCATOR_KINDS } from '../../model/flow/flow.js';
import { AGENT } from '../../model/page/agent.js';
import { isGeneratedClass } from '../../text/generated-names.js';
import { oneLine } from '../../text/text.js';
import { find, matchAt } from '../flow/locate.js';
import { fullRoleOf, namesOf } from '../flow/names.js';
import { readRows } from '../flow/panes.js';
import { scrollToElement } from '../flow/pointer.js';
import { ancestorsOf } from '../flow/visible-text.js';
import { readWebStorage } from '../flow/web-storage.js';
import { native, nextFrame } from '../natives.js';
import { hash } from '../read/hash.js';
import { type LiveOutline, nodeIndexes } from '../read/outline.js';
import { frameDocument, queryAll } from '../roots.js';
import { parkSlowTimers } from '../settle/timers.js';
import { readControls } from './controls.js';

const MAX_NAME_LENGTH = 80;
const MIN_SCROLL_PX = 40;
const MAX_SCROLL_FRAMES = 90;
const MAX_CANVASES = 10;
const THUMBNAIL_PX = 48;

function pathTo(element: Element): string {
  const { parentElement: parent, localName } = element;
  if (!parent || localName === 'body') return localName;
  const kin = [...parent.children].filter((child) => child.localName === localName);
  return `${pathTo(parent)} > ${localName}${kin.length > 1 ? `:nth-of-type(${kin.indexOf(element) + 1})` : ''}`;
}

/** As a person would write it, and by its place in the markup only where it has no name. */
function locatorsFor(element: Element): Locator[] {
  const role = LOCATOR_KINDS.find((kind) => kind === fullRoleOf(element));
  const [name] = namesOf(element);
  const className = [...element.classList].find((one) => !isGeneratedClass(one));
  const candidates: [Locator['by'] | undefined, string | null | undefined][] = [
    [role, name],
    ['label', name],
    ['testid', element.getAttribute('data-testid')],
    ['text', oneLine((element as HTMLElement).innerText ?? '')],
    ['css', /^[a-z][\w-]*$/i.test(element.id) && !/\d{3}/.test(element.id) ? `#${element.id}` : undefined],
    ['css', className && `${element.localName}.${CSS.escape(className)}`],
  ];
  return [
    ...candidates.flatMap(([by, value]) =>
      by && value && value.length <= MAX_NAME_LENGTH ? [{ by, value }] : [],
    ),
    { by: 'css', value: pathTo(element) },
  ];
}

/** What each frame's agent does for the top one, since only it knows the frame's classes and listeners. */
export const frameExplorer = {
  readControls,
  locatorsFor,
  matchesOf: (locator: Locator): { rank: number; match?: Element }[] =>
    find(locator, 'usable').ranks.map((rank, at) => ({ rank, match: matchAt(at) })),
  operated: (): Element | undefined => watch?.operated,
};

const explorerOf = ({ defaultView }: Document): typeof frameExplorer | undefined =>
  (defaultView && (Reflect.get(defaultView, AGENT) as { explorer: typeof frameExplorer } | undefined))
    ?.explorer;

/** The top frame's first. */
const explorersIn = (root: Document = document): (typeof frameExplorer)[] => [
  ...[explorerOf(root) ?? []].flat(),
  ...(root === document ? queryAll('iframe, frame') : [...root.querySelectorAll('iframe, frame')])
    .flatMap((frame) => frameDocument(frame) ?? [])
    .flatMap((inner) => explorersIn(inner)),
];

function readAllControls(
  outline: LiveOutline,
  appUrl: string,
  choice: Pick<ExploreSettings, 'include' | 'exclude'>,
): Controls {
  const top = readControls(outline, appUrl, choice);
  const frames = explorersIn()
    .slice(1)
    .map((explorer) => explorer.readControls(outline, appUrl, choice))
    .filter(({ list }) => list.length > 0);
  const inner = frames.flatMap(({ list, scripts, styles }, at) =>
    list.map((control) => ({
      ...control,
      name: `${control.name} in ${at === 0 ? 'a frame' : `frame ${at + 1}`}`,
      like: `${control.like} ${at}`,
      markup: hash([control.markup, scripts, styles].join()),
    })),
  );
  const more = [top, ...frames].reduce((sum, one) => sum + (one.more ?? 0), 0);
  return { ...top, list: [...top.list, ...inner], more: more || undefined };
}

function locate(element: Element): Locator | null {
  for (const locator of explorerOf(element.ownerDocument)?.locatorsFor(element) ?? []) {
    const matches = explorersIn().flatMap((explorer) => explorer.matchesOf(locator));
    const bestRank = matches.reduce((best, { rank }) => Math.min(best, rank), Infinity);
    // A text is found in the innermost element that shows it.
    const at = matches
      .filter(({ rank }) => rank === bestRank)
      .findIndex(
        ({ match }) => match === element || (locator.by === 'text' && element.contains(match ?? null)),
      );
    if (at >= 0) return at === 0 ? locator : { ...locator, nth: at + 1 };
  }
  return null;
}

function storedValues(): Map<string, string> {
  const { local, session } = readWebStorage();
  const cookies = document.cookie.split('; ').map((cookie) => cookie.split(/=(.*)/s, 2) as [string, string]);
  return new Map([...Object.entries(session), ...Object.entries(local), ...cookies.filter(([name]) => name)]);
}

/** An outline cannot see into a canvas. One that another site has drawn on cannot be read. */
function canvasHash(): string {
  const canvases = queryAll<HTMLCanvasElement>('canvas').slice(0, MAX_CANVASES);
  const thumbnails = canvases.map((canvas) => {
    const context = new OffscreenCanvas(THUMBNAIL_PX, THUMBNAIL_PX).getContext('2d');
    try {
      context?.drawImage(canvas, 0, 0, THUMBNAIL_PX, THUMBNAIL_PX);
      return context?.getImageData(0, 0, THUMBNAIL_PX, THUMBNAIL_PX).data.join();
    } catch {
      return '';
    }
  });
  return hash(thumbnails.join());
}

const historyEntry = (): number =>
  (Reflect.get(window, 'navigation') as { currentEntry?: { index: number } } | undefined)?.currentEntry
    ?.index ?? 0;

interface Watch {
  stored: Map<string, string>;
  canvases: string;
  entry: number;
  operated?: Element;
  /** Where everything stood once the control had been scrolled to. */
  positions?: Map<Element, number>;
  scrollEvents: number;
}

let watch: Watch | undefined;

const positionOf = ({ scrollTop, scrollLeft }: Element): number => scrollTop + scrollLeft;

function noteOperated(event: Event): void {
  const [target] = event.composedPath();
  if (!watch || watch.operated || !(target instanceof Element)) return;
  watch.operated = target;
  watch.positions = new Map(
    queryAll('*').flatMap((one) => (positionOf(one) === 0 ? [] : [[one, positionOf(one)]])),
  );
}

function beginAction(): void {
  if (!watch) {
    for (const type of ['pointerdown', 'keydown', 'input']) native.addEventListener(type, noteOperated, true);
    native.addEventListener('scroll', () => watch?.operated && watch.scrollEvents++, true);
  }
  parkSlowTimers();
  watch = { stored: storedValues(), canvases: canvasHash(), entry: historyEntry(), scrollEvents: 0 };
}

/** Smooth scrolling takes real time. */
async function hasScrolled(own: Watch): Promise<boolean> {
  for (let [frames, seen] = [0, 0]; seen < own.scrollEvents && frames < MAX_SCROLL_FRAMES; frames += 2) {
    seen = own.scrollEvents;
    await nextFrame();
    await nextFrame();
  }
  const hasMoved = (one: Element): boolean =>
    Math.abs(positionOf(one) - (own.positions?.get(one) ?? 0)) >= MIN_SCROLL_PX;
  return own.scrollEvents > 0 && queryAll('*').some(hasMoved);
}

async function aftermath(): Promise<Aftermath> {
  // The action has led to a new document.
  if (!watch) return { stores: [] };
  const [before, after] = [watch.stored, storedValues()];
  return {
    stores: [...new Set([...before.keys(), ...after.keys()])]
      .filter((key) => before.get(key) !== after.get(key))
      .sort(),
    scrolls: (await hasScrolled(watch)) || undefined,
    redraws: canvasHash() !== watch.canvases || undefined,
    // A jump to a part of the page adds an entry too, with nothing to go back from.
    grewHistory:
      (historyEntry() > watch.entry && !watch.operated?.closest('a[href^="#"]:not([href^="#/"])')) ||
      undefined,
  };
}

export const exploreAgent = (
  lastOutline: () => LiveOutline | undefined,
  appUrl: () => string,
): ExploreAgent => ({
  readControls: (options) =>
    readAllControls(lastOutline() ?? { nodes: [], styles: [], sources: [] }, appUrl(), options),
  beginAction,
  aftermath,
  locate: (nodes) =>
    nodes.map((node) => {
      const element = lastOutline()?.sources[node];
      return element?.nodeType === Node.ELEMENT_NODE ? locate(element as Element) : null;
    }),
  operatedNode() {
    const outline = lastOutline();
    const [hit] = explorersIn().flatMap((explorer) => explorer.operated() ?? []);
    if (!outline || !hit) return null;
    const control =
      hit.closest('label')?.control ?? hit.closest('a, button, summary, [role], [tabindex]') ?? hit;
    const isAround = control.getBoundingClientRect().height > innerHeight / 2;
    const known = ancestorsOf(isAround ? hit : control).find((at) => nodeIndexes(outline).has(at));
    return (hit.isConnected && nodeIndexes(outline).get(known)) || null;
  },
  bringIntoView(match) {
    const element = matchAt(match);
    const { top = 0, bottom = 0 } = element?.getBoundingClientRect() ?? {};
    if (!element || (bottom > 0 && top < innerHeight)) return false;
    scrollToElement(element);
    return true;
  },
  readRows(match) {
    const pane = matchAt(match);
    return pane ? readRows(pane) : { rows: [], hasMore: false };
  },
});
