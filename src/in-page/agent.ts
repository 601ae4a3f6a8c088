// uiv's agent, loaded into every frame before the page's own scripts.
import type Axe from 'axe-core';
import { AGENT, type Agent } from '../model/agent.js';
import { installActivity, openSockets } from './activity.js';
import { advance } from './advance.js';
import { audit } from './audit.js';
import { openChannels } from './channels.js';
import { installClock } from './clock.js';
import { flowAgent } from './flow/agent.js';
import { installInteractions } from './flow/interactions.js';
import { seedWebStorage } from './flow/web-storage.js';
import { readForms } from './forms.js';
import { freeze, thaw } from './freeze.js';
import { findCovered } from './layout/covered.js';
import { findCutOff } from './layout/cut-off.js';
import { findOverlapping } from './layout/overlapping.js';
import { findSidewaysScroll } from './layout/sideways-scroll.js';
import { loadingSign } from './loading.js';
import { lookAhead } from './look-ahead.js';
import { applyMasks } from './masks.js';
import { openMenu } from './menus.js';
import { native } from './natives.js';
import { type LiveOutline, readOutline } from './outline.js';
import { isBlank, isVisible, readLinks, readPageFacts } from './page-facts.js';
import { takePassingErrors } from './passing-errors.js';
import { installRandomness, usedSeed, usedUnseeded } from './randomness.js';
import { readRareStyles } from './rare-styles.js';
import { installRetirement, retire } from './retire.js';
import { installReveal, reveal } from './reveal.js';
import { badSelectors, installShadowRoots } from './roots.js';
import { serverVaries } from './server-sampling.js';
import { readStorageKeys } from './storage-keys.js';
import { extendSpan, hasWaitingTimers, installTimers } from './timers.js';
import { installResizeMuting } from './unseen-resize.js';

let appUrl = location.href;
let lastOutline: LiveOutline | undefined;
let axe: typeof Axe | undefined;

const agent: Agent = {
  ...flowAgent,
  start(settings) {
    appUrl = settings.appUrl;
    installClock(settings);
    installTimers(settings);
    if (settings.spanMs !== undefined) flowAgent.grantTime(settings.spanMs);
    if (settings.storage) seedWebStorage(new URL(appUrl).origin, settings.storage);
    installRandomness(settings);
    if (!settings.legacy) installResizeMuting();
    installActivity(settings.legacy === true);
    installShadowRoots();
    installInteractions();
    installReveal();
    installRetirement();
  },
  read(options) {
    const outline = (lastOutline = readOutline(appUrl, options.mask));
    const { sources: _, ...stored } = outline;
    return {
      page: {
        ...readPageFacts(outline, appUrl, options.visible, options.mask),
        passingErrors: takePassingErrors(),
      },
      outline: stored,
      layout: options.layout
        ? {
            sidewaysScroll: findSidewaysScroll(outline),
            cutOff: findCutOff(outline),
            overlapping: findOverlapping(outline),
            covered: findCovered(outline),
          }
        : undefined,
      forms: readForms(outline, appUrl),
      storage: readStorageKeys(),
      height: Math.max(innerHeight, (document.scrollingElement ?? document.documentElement).scrollHeight),
      openSockets: openSockets(),
    };
  },
  audit(settings) {
    if (!axe) throw new Error('axe-core is not loaded');
    return audit(axe, settings, lastOutline);
  },
  rareStyles: (nodes) => nodes.map((node) => readRareStyles(lastOutline?.sources[node], appUrl)),
  applyMasks: (hidden) => applyMasks(lastOutline, hidden),
  involvesChance: async (urls) => usedUnseeded() || serverVaries(urls),
  usedSeed,
  extendTime: extendSpan,
  advance,
  outstanding: ({ withHints, withinMs }) => ({
    sign: loadingSign(withHints),
    channels: openChannels(),
    hasTimers: hasWaitingTimers(withinMs),
  }),
  reveal,
  lookAhead,
  isBlank,
  isVisible,
  badSelectors,
  freeze,
  thaw,
  openMenu,
  links: () => readLinks(appUrl),
  retire,
};

/** Far above what the largest outline takes, unless its texts are huge. */
const LONGEST_ANSWER = 100_000_000;

/** Old libraries give arrays a toJSON that turns them into strings. */
function toJson(value: unknown): string {
  const toJSON = Object.getOwnPropertyDescriptor(Array.prototype, 'toJSON');
  Reflect.deleteProperty(Array.prototype, 'toJSON');
  const json = native.stringify(value ?? null);
  if (toJSON) Reflect.defineProperty(Array.prototype, 'toJSON', toJSON);
  if (json.length > LONGEST_ANSWER) throw new Error('the page holds more than the 100 MB that uiv reads');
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
      /** axe gets the true timers, since the page's are frozen while it runs. */
      loadAxe(load: (setTimeout: unknown, clearTimeout: unknown) => typeof Axe) {
        axe ??= load(native.setTimeout, native.clearTimeout);
        axe.configure({ allowedOrigins: ['<unsafe_all_origins>'] });
      },
    },
  });
}
