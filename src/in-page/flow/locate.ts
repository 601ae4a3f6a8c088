// Finds the elements that a locator means.
import type { Matches, Presence } from '../../model/flow/flow-agent.js';
import type { Locator, Purpose } from '../../model/flow/flow.js';
import { truncate } from '../../text/text.js';
import { givenName } from '../read/semantics.js';
import { childrenOf } from '../roots.js';
import { formPart } from './forms.js';
import { FIELDS, fullRoleOf, hasRole, namesOf, servesPurpose, wordRanker } from './names.js';
import { allElements, ancestorsOf, isDrawn, isFaded, linesOf, textReader } from './visible-text.js';

const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];
const ROWS = 'li, tr, article, [role=row], [role=listitem]';
/** One level nearer to the `near` text outweighs any closeness of words. */
const RANKS_IN_A_LEVEL = 3;
/** Less than any other difference, so it only decides between equals. */
const BEHIND_A_DIALOG = 0.5;
const MAX_ALTERNATIVES = 2000;

type Ranker = (element: Element) => number | undefined;

let found: Element[] = [];

export const matchAt = (index: number): Element | undefined =>
  found[index]?.isConnected ? found[index] : undefined;

const testIdsOf = (element: Element): string[] =>
  TEST_IDS.flatMap((name) => element.getAttribute(name) ?? []);

function labelsOf(element: Element): string[] {
  const given = givenName(element);
  if (given) return [given];
  // A label with no `for` belongs, to the eye, to the field beside it.
  const beside = [element.previousElementSibling, element.nextElementSibling].find(
    (sibling) => sibling instanceof HTMLLabelElement && !sibling.control,
  );
  return beside && element.matches(FIELDS) ? [beside.textContent] : [];
}

function rankerOf({ by, value }: Locator): Ranker {
  const exactly =
    (test: (element: Element) => boolean): Ranker =>
    (element) =>
      test(element) ? 0 : undefined;
  const rankWords = wordRanker(value, by === 'text' ? 'letters' : 'words');
  const best = (texts: string[]): number | undefined =>
    texts.flatMap((text) => rankWords(text) ?? []).sort((a, b) => a - b)[0];
  switch (by) {
    case 'css':
      return exactly((element) => element.matches(value));
    case 'testid':
      return exactly((element) => testIdsOf(element).includes(value));
    case 'role':
      return exactly((element) => hasRole(element, value));
    case 'purpose':
      return exactly((element) => servesPurpose(element, value as Purpose));
    case 'value':
      return exactly((element) => element.matches(FIELDS) && (element as HTMLInputElement).value === value);
    case 'formPart': {
      const part = formPart(value);
      return exactly((element) => element === part);
    }
    case 'label':
      // A field with no label is named by its placeholder, and a recording does not say which it was.
      return (element) => {
        const labels = labelsOf(element).filter(Boolean);
        if (labels.length > 0) return best(labels);
        return element.getAttribute('placeholder') === value ? RANKS_IN_A_LEVEL - 1 : undefined;
      };
    case 'placeholder':
      return (element) => best([element.getAttribute('placeholder') ?? '']);
    case 'text': {
      const read = textReader();
      const holds = (node: Node): boolean =>
        node instanceof Element &&
        rankWords(read(node)) !== undefined &&
        (isDrawn(node) || !isDrawn(node.parentElement ?? node));
      return (element) => {
        const rank = rankWords(read(element));
        return rank !== undefined && !childrenOf(element).some(holds) ? rank : undefined;
      };
    }
    default:
      return (element) => (hasRole(element, by) ? best(namesOf(element)) : undefined);
  }
}

/** How many levels up an element shares a box with the text. Another row's text never counts. */
function nearnessTo(text: string): Ranker {
  const [read, rank] = [textReader(), wordRanker(text, 'words')];
  return (element) => {
    for (const [level, ancestor] of ancestorsOf(element).entries()) {
      const lineRanks = [...linesOf(read(ancestor)), read(ancestor)].flatMap((line) => rank(line) ?? []);
      if (lineRanks.length > 0) return level * RANKS_IN_A_LEVEL + Math.min(...lineRanks);
      if (ancestor.matches(ROWS)) break;
    }
    return undefined;
  };
}

/** A box or a button that is hidden and drawn anew by its label is used through that label. */
export const drawnLabelOf = (element: Element): HTMLLabelElement | undefined =>
  element.matches('input:is([type=checkbox], [type=radio], [type=file])')
    ? [...((element as HTMLInputElement).labels ?? [])].find(isDrawn)
    : undefined;

function isPresent(element: Element, presence: Presence): boolean {
  if (presence === 'attached') return true;
  const shown = drawnLabelOf(element) ?? element;
  // A bare input is often transparent, over a picture of itself.
  return isDrawn(shown) && (presence === 'usable' || shown.localName === 'input' || !isFaded(shown));
}

/** A dialog that asks "Delete?" has a button of the same name as the one that opened it. */
function behindDialog(elements: Element[]): (element: Element) => boolean {
  const modals = elements.filter((one) => one.matches(':modal, [aria-modal=true]') && isPresent(one, 'seen'));
  return (element) => {
    const ancestors = ancestorsOf(element);
    return (
      ancestors.some((ancestor) => ancestor.matches('[inert], [aria-hidden=true]')) ||
      (modals.length > 0 && !modals.some((modal) => ancestors.includes(modal)))
    );
  };
}

export function find(locator: Locator, presence: Presence): Matches {
  const elements = allElements();
  const rankOf = rankerOf(locator);
  const nearness = locator.near === undefined ? () => 0 : nearnessTo(locator.near);
  const matches = elements.flatMap((element) => {
    const rank = rankOf(element);
    const distance = rank === undefined ? undefined : nearness(element);
    return rank === undefined || distance === undefined
      ? []
      : [{ element, rank: distance * RANKS_IN_A_LEVEL + rank }];
  });
  const present = matches.filter(({ element }) => isPresent(element, presence));
  found = present.map(({ element }) => element);
  const isBehind = behindDialog(elements);
  return {
    ranks: present.map(({ element, rank }) => rank + (isBehind(element) ? BEHIND_A_DIALOG : 0)),
    hidden: matches.length - present.length,
  };
}

function locatorsFor(element: Element, { by }: Locator): Locator[] {
  const each = (kind: Locator['by'], values: (string | null | undefined)[]): Locator[] =>
    values.flatMap((value) => (value ? [{ by: kind, value: truncate(value, 80) }] : []));
  switch (by) {
    case 'css':
      return each('css', [
        element.id && `#${element.id}`,
        element.matches('[name]') ? `[name=${element.getAttribute('name')}]` : undefined,
        ...[...element.classList].map((name) => `.${name}`),
      ]);
    case 'role':
      return each('role', [fullRoleOf(element)]);
    case 'testid':
      return each('testid', testIdsOf(element));
    case 'label':
    case 'placeholder':
      return element.matches(FIELDS)
        ? [...each('label', labelsOf(element)), ...each('placeholder', [element.getAttribute('placeholder')])]
        : [];
    default: {
      const role = fullRoleOf(element) ?? (hasRole(element, by) ? by : '');
      // A migration often turns a link into a button, or the other way round.
      const isKin =
        role === by ||
        (/^(button|link|tab|menuitem|purpose)$/.test(by) && /^(button|link|tab|menuitem)$/.test(role));
      return isKin ? each(role as Locator['by'], namesOf(element).slice(0, 1)) : [];
    }
  }
}

export function alternatives(locator: Locator): Locator[] {
  const all: Locator[] =
    locator.by === 'text'
      ? linesOf(textReader()(document.documentElement)).map((line) => ({
          by: 'text',
          value: truncate(line, 80),
        }))
      : allElements().flatMap((element) => {
          const locators = locatorsFor(element, locator);
          return locators.length > 0 && isPresent(element, 'usable') ? locators : [];
        });
  return [...new Map(all.map((one) => [`${one.by} ${one.value}`, one])).values()].slice(0, MAX_ALTERNATIVES);
}
