// The part of the agent that uses a page.
import type { FlowAgent, Obstacle } from '../../model/flow/flow-agent.js';
import { oneLine } from '../../text/text.js';
import { restartSpan } from '../settle/timers.js';
import { readDatabases } from './databases.js';
import { dragOver, drop, dropPoint, startDrag } from './drag.js';
import { beginFill, focus, hasFocus, isChecked, select, upload, valuesOf } from './fields.js';
import { formSignals, listForms } from './forms.js';
import { takeInteraction } from './interactions.js';
import { alternatives, find, matchAt } from './locate.js';
import { hasNewPopup, loadPopups } from './one-tab.js';
import { scrollPanes } from './panes.js';
import {
  aim,
  aimAt,
  aimOutside,
  pageHeight,
  restoreScroll,
  scrollPage,
  scrollPosition,
  scrollToElement,
} from './pointer.js';
import { readWebStorage } from './web-storage.js';

/** The page may have drawn the element anew since it was found. */
const onMatch =
  <Args extends unknown[], Result>(work: (element: Element, ...args: Args) => Result) =>
  (match: number, ...args: Args): Result | Obstacle => {
    const element = matchAt(match);
    return element ? work(element, ...args) : { obstacle: 'keeps being replaced' };
  };

function go(way: 'back' | 'forward' | 'reload'): boolean {
  const navigation = Reflect.get(window, 'navigation') as
    { canGoBack?: boolean; canGoForward?: boolean } | undefined;
  // The tab's history starts with a blank page, which only the Navigation API leaves out.
  const isAtEnd =
    way === 'back'
      ? navigation?.canGoBack === false && !document.referrer
      : navigation?.canGoForward === false;
  if (way === 'reload') location.reload();
  else if (history.length < 2 || isAtEnd) return false;
  else history[way]();
  return true;
}

let narrowedTo: Element | undefined;

/** The element that `narrowReading` named, once. */
export function takeNarrowed(): Element | undefined {
  const element = narrowedTo;
  narrowedTo = undefined;
  return element;
}

export const flowAgent: FlowAgent = {
  grantTime: restartSpan,
  aim: onMatch(aim),
  aimOutside: (match) => (match === null ? aimOutside() : onMatch(aimOutside)(match)),
  aimAt: onMatch(aimAt),
  go,
  focus: onMatch(focus),
  hasFocus: onMatch(hasFocus),
  valuesOf: onMatch(valuesOf),
  dropPoint: onMatch(dropPoint),
  startDrag,
  dragOver,
  drop,
  hasNewPopup,
  loadPopups,
  scrollPosition,
  restoreScroll,
  narrowReading: onMatch((element): true => ((narrowedTo = element), true)),
  scrollPanes,
  beginFill: onMatch(beginFill),
  select: onMatch(select),
  upload: onMatch(upload),
  scrollToMatch: (match) => void onMatch(scrollToElement)(match),
  isChecked: (match) => (matchAt(match) ? onMatch(isChecked)(match) : null),
  title: () => oneLine(document.title),
  find,
  alternatives,
  scrollPage,
  pageHeight,
  listForms,
  formSignals,
  takeInteraction,
  readWebStorage,
  readDatabases,
};
