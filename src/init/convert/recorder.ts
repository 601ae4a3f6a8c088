// Converts a recording of Chrome's DevTools Recorder into a flow.
import { LOCATOR_KINDS } from '../../model/index.js';
import { isKey } from '../../scenario/sections/flows/steps.js';
import { stableEndpoint } from '../../url/identity.js';
import { withoutQuery } from '../../url/url.js';
import {
  type Conversion,
  readerOf,
  type Settings,
  settingsOf,
  type Site,
  siteOf,
  sizeOf,
} from './conversion.js';

type Locator = string | Settings;

const MODIFIER = /^(Control|Alt|Shift|Meta)(Left|Right)?$/;
/** They only shape the text that a `change` step then gives whole. */
const TYPING_AID = /^(CapsLock|Dead|Process|Unidentified|AltGraph)$/;
const TEST_ID = /^\[data-(?:testid|test-id|test|cy|qa)=(['"]?)([^'"\]]+)\1\]$/;
/** One that a person wrote: frameworks make up those with digits or escapes. */
const WRITTEN_ID = /^#[a-z][a-z_-]*$/i;
const ROLE_BY_TAG: Record<string, string | undefined> = { button: 'button', a: 'link' };

/** Of the ways that were recorded, the one most likely to find the element in both apps. */
function locatorOf({ selectors, type }: Settings): Locator | undefined {
  const chains = (Array.isArray(selectors) ? selectors : []).map((chain) => [chain].flat().map(String));
  const partsOf = (kind: string): string[] =>
    (chains.find(([first]) => first?.startsWith(`${kind}/`)) ?? []).map((part) =>
      part.slice(kind.length + 1),
    );
  // uiv looks into shadow roots by itself, so a chain's last link is enough.
  const own = chains.find(([first = '']) => !/^(aria|xpath|text|pierce)\//.test(first)) ?? partsOf('pierce');
  const css = own.at(-1)?.replace(/^:scope\s*>?\s*/, '');
  const named = partsOf('aria').findLast((part) => !part.startsWith('[role=')) ?? '';
  const [, name = '', givenRole] = /^(.*?)\s*(?:\[role="(\w+)"\])?$/s.exec(named) ?? [];
  const tags = [...(partsOf('xpath').at(-1) ?? '').matchAll(/\/(\w+)/g)].slice(-3).map(([, tag = '']) => tag);
  const role = givenRole ?? tags.map((tag) => ROLE_BY_TAG[tag]).findLast(Boolean);
  const [testid, text] = [TEST_ID.exec(css ?? '')?.[2], partsOf('text').at(-1)];
  if (testid) return { testid };
  // An icon font's letter in a name is no word that a locator can find.
  const isPlainName = /\p{L}/u.test(name) && !/\p{Co}/u.test(name);
  if (isPlainName && LOCATOR_KINDS.some((kind) => kind === role)) return { [String(role)]: name.trim() };
  if (css && (WRITTEN_ID.test(css) || !/^#\S*\\/.test(css) || !isPlainName)) return css;
  if (isPlainName && (type === 'change' || !text))
    return css || type === 'change' ? { label: name } : { text: name };
  return text ? { text } : undefined;
}

function waitingStep(
  { visible, count = 1, operator = '>=', properties, attributes }: Settings,
  locator: Locator,
): Settings | string {
  const { value, checked, ...others } = settingsOf(properties);
  if (Object.keys({ ...others, ...settingsOf(attributes) }).length > 0)
    return 'it waits for an attribute, or a property other than `value` and `checked`';
  if ((value ?? checked) !== undefined) return { expect: { value, checked, of: locator } };
  if (visible === false || (count === 0 && operator !== '>=')) return { expect: { hidden: locator } };
  if (operator === '==') return { expect: { count, of: locator } };
  if (operator === '<=') return 'it waits for at most a number of elements';
  return {
    waitFor:
      count === 1 || count === 0
        ? locator
        : { ...(typeof locator === 'string' ? { css: locator } : locator), nth: count },
  };
}

const isCanvas = ({ selectors }: Settings): boolean =>
  /["/ >]canvas[^ >/"]*"/.test(JSON.stringify(selectors));

/** A step of the flow, or why there is none. */
function elementStep(step: Settings, { notes }: Conversion): Settings | string {
  const { type, value, button = 'primary' } = step;
  const locator = locatorOf(step);
  if (!locator) return 'it has no CSS, ARIA or text selector';
  if (type === 'waitForElement') return waitingStep(step, locator);
  if (type === 'hover') return { hover: locator };
  if (type !== 'change') {
    if (button === 'back' || button === 'forward') return { go: button };
    // Elsewhere the place of a click is chance, and may miss an element whose size has changed.
    const at = { x: Math.round(Number(step['offsetX'])), y: Math.round(Number(step['offsetY'])) };
    if (type === 'click' && button === 'primary' && isCanvas(step) && at.x >= 0 && at.y >= 0)
      return { click: locator, at };
    return button === 'primary'
      ? { [type === 'click' ? 'click' : 'dblclick']: locator }
      : `it presses the ${String(button)} button`;
  }
  if (String(value).startsWith('C:\\fakepath\\')) return 'it chooses a file. Add an `upload` step';
  if (/pass|pwd/i.test(JSON.stringify(step['selectors'])))
    notes.add('The flow types a password. Replace it with ${A_VARIABLE} before you commit the file.');
  return { fill: locator, with: value ?? '' };
}

/** Where the step led. An id in the path may be another on each run. */
function arrivalsOf({ assertedEvents }: Settings, site: Site): Settings[] {
  return (Array.isArray(assertedEvents) ? assertedEvents : []).flatMap((event) => {
    const { url } = settingsOf(event);
    const path = typeof url === 'string' && /^https?:/.test(url) ? site.pathOf(url) : undefined;
    if (!path) return [];
    const [page, stable] = [withoutQuery(path), stableEndpoint(path)];
    return {
      expect: { url: stable.includes('*') ? stable : `${page}${/#!?\/[^?]*/.exec(path)?.[0] ?? ''}` },
    };
  });
}

export function fromRecorder(root: Settings, conversion: Conversion): Settings {
  const recording = readerOf(root, '', conversion);
  const inputs = recording.list('steps').map(settingsOf);
  const isPageLoad = ({ type, url }: Settings): boolean =>
    type === 'navigate' && /^(https?|file):/.test(String(url));
  const site = siteOf(
    inputs.filter(isPageLoad).map(({ url }) => String(url)),
    'steps',
    conversion,
  );
  const viewport = sizeOf(inputs.find(({ type }) => type === 'setViewport'));
  const held = new Set<string>();

  function keyStep({ type, key }: Settings): Settings | string | undefined {
    const [name, modifier] = [String(key), MODIFIER.exec(String(key))?.[1]];
    if (modifier && type === 'keyDown') held.add(modifier);
    else if (modifier) held.delete(modifier);
    if (modifier || type === 'keyUp' || TYPING_AID.test(name)) return undefined;
    const pressed = name === ' ' ? 'Space' : name;
    return isKey(pressed) ? { press: [...held, pressed].join('+') } : `uiv cannot press ${name}`;
  }

  /** Undefined for a step that needs none. */
  function convert(step: Settings): Settings | string | undefined {
    const type = String(step['type']);
    if (/^(click|doubleClick|hover|change|waitForElement)$/.test(type)) return elementStep(step, conversion);
    if (/^key(Down|Up)$/.test(type)) return keyStep(step);
    if (type === 'setViewport') return sizeOf(step) === viewport ? undefined : 'a flow keeps one size';
    if (type === 'scroll') return 'uiv scrolls to each element that it uses';
    if (type === 'waitForExpression') return 'wait for an element with `waitFor` or `expect`';
    if (type !== 'navigate') return 'there is no such step';
    // A recording often starts on the browser's own new tab.
    if (!isPageLoad(step)) return undefined;
    const goto = site.pathOf(String(step['url']));
    return goto ? { goto } : 'it opens another site';
  }

  const steps = inputs.flatMap((input, index) => {
    const step = convert(input);
    if (typeof step !== 'string')
      return [...(step ? [step] : []), ...(input['type'] === 'navigate' ? [] : arrivalsOf(input, site))];
    recording.giveUp(`steps[${index}] (${String(input['type'])})`, step);
    return [];
  });
  const [title = 'recording', timeoutMs] = [recording.text('title'), recording.number('timeout')];
  recording.text('selectorAttribute');
  recording.finish();
  return {
    target: site.app,
    discover: false,
    viewports: [viewport],
    flows: { [title]: [...steps, { snapshot: 'end' }] },
    timeouts: { step: timeoutMs ? `${timeoutMs}ms` : undefined },
  };
}
