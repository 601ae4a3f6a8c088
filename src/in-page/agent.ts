// uiv's agent, loaded into every frame before the page's own scripts.
import type Axe from 'axe-core';
import { AGENT, type Agent } from '../model/page/agent.js';
import type { LayoutFaults } from '../model/page/page-parts.js';
import { audit } from './audit.js';
import { pageHeight } from './flow/pointer.js';
import { exploreAgent, frameExplorer } from './explore/agent.js';
import { installListeners } from './explore/listeners.js';
import { flowAgent, takeNarrowed } from './flow/agent.js';
import { installInteractions } from './flow/interactions.js';
import { followPopups } from './flow/one-tab.js';
import { seedWebStorage } from './flow/web-storage.js';
import { findCovered } from './layout/covered.js';
import { findCutOff } from './layout/cut-off.js';
import { findOverlapping } from './layout/overlapping.js';
import { findSidewaysScroll } from './layout/sideways-scroll.js';
import { openMenu } from './menus.js';
import { native, nextFrame } from './natives.js';
import { nameOfClass } from './read/component.js';
import { readForms } from './read/forms.js';
import { applyMasks } from './read/masks.js';
import { readAnchors, readMetadata, readMetaHeaders } from './read/metadata.js';
import { clipOf, type LiveOutline, readOutline } from './read/outline.js';
import {
  contentHash,
  isBlank,
  isVisible,
  readLinks,
  readPageFacts,
  selectorNames,
} from './read/page-facts.js';
import { readRareStyles } from './read/rare-styles.js';
import { readStorageKeys } from './read/storage-keys.js';
import { badSelectors, installShadowRoots } from './roots.js';
import { installActivity, openSockets, usedWorkerOrSocket } from './settle/activity.js';
import { advance } from './settle/advance.js';
import { finishTransitions } from './settle/animations.js';
import { openChannels } from './settle/channels.js';
import { installClock } from './settle/clock.js';
import { freeze, thaw } from './settle/freeze.js';
import { loadingSign } from './settle/loading.js';
import { hasLaterTimers, lookAhead } from './settle/look-ahead.js';
import { takePassingErrors } from './settle/passing-errors.js';
import { installRandomness, unnoted, usedSeed, usedUnseeded } from './settle/randomness.js';
import { installRetirement, retire } from './settle/retire.js';
import { installReveal, reveal } from './settle/reveal.js';
import { serverVaries } from './settle/server-sampling.js';
import { extendSpan, hasWaitingTimers, installTimers } from './settle/timers.js';
import { installResizeMuting } from './settle/unseen-resize.js';
import { storyState } from './story.js';
import { stateAgent } from './states/agent.js';
import { forcedElements, inputAgent } from './states/input.js';
import { installQueryLog } from './states/media.js';
import { readPinned } from './states/pinned.js';
import { holdWrites, installWriteGuard, takeHeld } from './write-guard.js';

let appUrl = location.href;
let lastOutline: LiveOutline | undefined;
let restOutline: LiveOutline | undefined;
let loadAxe: ((setTimeout: unknown, clearTimeout: unknown) => typeof Axe) | undefined;
let axe: typeof Axe | undefined;

const layoutFaults = (outline: LiveOutline): LayoutFaults => ({
  sidewaysScroll: findSidewaysScroll(outline),
  cutOff: findCutOff(outline),
  overlapping: findOverlapping(outline),
  covered: findCovered(outline),
});

const agent: Agent = {
  ...stateAgent,
  ...inputAgent(() => {
    if (!restOutline) throw new Error('the page was left after it was read');
    return restOutline;
  }),
  ...flowAgent,
  ...exploreAgent(
    () => lastOutline,
    () => appUrl,
  ),
  start(settings) {
    appUrl = settings.appUrl;
    installClock(settings);
    installTimers(settings);
    if (settings.spanMs !== undefined) flowAgent.grantTime(settings.spanMs);
    if (settings.storage) seedWebStorage(new URL(appUrl).origin, settings.storage);
    installRandomness(settings);
    if (!settings.legacy) installResizeMuting();
    installQueryLog();
    installActivity(settings.legacy === true);
    installWriteGuard();
    installShadowRoots();
    installInteractions();
    if (settings.followsPopups) followPopups();
    installReveal();
    if (settings.explores) installListeners();
    installRetirement();
  },
  read(options) {
    const root = takeNarrowed();
    const outline = (lastOutline = restOutline = readOutline(appUrl, options.mask, root));
    const { sources: _, ...stored } = outline;
    return {
      page: {
        ...readPageFacts(outline, appUrl, options.visible, options.mask),
        passingErrors: takePassingErrors(),
      },
      outline: stored,
      layout: options.layout ? layoutFaults(outline) : undefined,
      forms: readForms(outline, appUrl),
      metadata: readMetadata(appUrl),
      metaHeaders: readMetaHeaders(),
      storage: readStorageKeys(),
      height: pageHeight(),
      clip: root && clipOf(root),
      openSockets: openSockets(),
    };
  },
  readState(options) {
    finishTransitions();
    const outline = (lastOutline = readOutline(appUrl, options.mask));
    const { sources: _, ...stored } = outline;
    const height = scrollY > 0 ? innerHeight : pageHeight();
    return { outline: stored, height, layout: options.layout ? layoutFaults(outline) : undefined };
  },
  forgetState: () => void (lastOutline = restOutline),
  pinned: () => (restOutline ? readPinned(restOutline) : []),
  startAxe() {
    // axe gets the true timers, since the page's are frozen while it runs.
    axe ??= unnoted(() => loadAxe?.(native.setTimeout, native.clearTimeout));
    axe?.configure({ allowedOrigins: ['<unsafe_all_origins>'] });
    return axe !== undefined;
  },
  audit(settings) {
    if (!axe) throw new Error('axe-core is not loaded');
    return audit(axe, settings, lastOutline);
  },
  rareStyles: (nodes) => nodes.map((node) => readRareStyles(lastOutline?.sources[node], appUrl)),
  nameClasses: (node, classes) =>
    classes.map((name) => nameOfClass(lastOutline?.sources[node], name) ?? null),
  selectorNames: () => selectorNames(lastOutline),
  async drawn() {
    await nextFrame();
    await document.fonts.ready;
  },
  applyMasks: (hidden) => applyMasks(lastOutline, hidden),
  isNondeterministic: async (urls) => usedUnseeded() || serverVaries(urls),
  usedSeed,
  isRepeatable: () => !usedUnseeded() && !usedWorkerOrSocket(),
  extendTime: extendSpan,
  advance,
  outstanding: ({ withHints, withinMs }) => ({
    sign: loadingSign(withHints),
    channels: openChannels(),
    hasTimers: hasWaitingTimers(withinMs),
  }),
  reveal,
  hasLaterTimers,
  lookAhead,
  isBlank,
  contentHash,
  isVisible,
  badSelectors,
  freeze,
  thaw,
  openMenu,
  anchors: readAnchors,
  links: () => readLinks(appUrl),
  holdWrites,
  takeHeld,
  retire,
  storyState,
};

/** Far above what the largest outline takes, unless its texts are huge. */
const MAX_ANSWER_LENGTH = 100_000_000;

/** Old libraries give arrays a toJSON that turns them into strings. */
function toJson(value: unknown): string {
  const toJSON = Object.getOwnPropertyDescriptor(Array.prototype, 'toJSON');
  Reflect.deleteProperty(Array.prototype, 'toJSON');
  const json = native.stringify(value ?? null);
  if (toJSON) Reflect.defineProperty(Array.prototype, 'toJSON', toJSON);
  if (json.length > MAX_ANSWER_LENGTH) throw new Error('the page holds more than the 100 MB that uiv reads');
  return json;
}

if (!(AGENT in window)) {
  Object.defineProperty(window, AGENT, {
    value: {
      start: agent.start.bind(agent),
      call: async (method: keyof Agent, args: unknown[]) =>
        toJson(await (agent[method] as (...args: unknown[]) => unknown)(...args)),
      /** The page's element for a node of the last outline. */
      element: (index: number) => lastOutline?.sources[index],
      forcedElements,
      explorer: frameExplorer,
      offerAxe: (load: typeof loadAxe) => void (loadAxe = load),
    },
  });
}
