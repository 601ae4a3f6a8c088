// The part of the agent that uses a page.
import type { FlowAgent, Obstacle } from '../../model/flow/flow-agent.js';
import { oneLine } from '../../text/text.js';
import { restartSpan } from '../settle/timers.js';
import { readDatabases } from './databases.js';
import { beginFill, isChecked, select, upload } from './fields.js';
import { formSignals, listForms } from './forms.js';
import { takeInteraction } from './interactions.js';
import { alternatives, find, matchAt } from './locate.js';
import { scrollPanes } from './panes.js';
import { aim, aimOutside, pageHeight, scrollPage, scrollToElement } from './pointer.js';
import { readWebStorage } from './web-storage.js';

/** The page may have drawn the element anew since it was found. */
const onMatch =
  <Args extends unknown[], Result>(work: (element: Element, ...args: Args) => Result) =>
  (match: number, ...args: Args): Result | Obstacle => {
    const element = matchAt(match);
    return element ? work(element, ...args) : { obstacle: 'keeps being replaced' };
  };

function goBack(): boolean {
  const navigation = Reflect.get(window, 'navigation') as { canGoBack?: boolean } | undefined;
  // The tab's history starts with a blank page, which only the Navigation API leaves out.
  if (history.length < 2 || (navigation?.canGoBack === false && !document.referrer)) return false;
  history.back();
  return true;
}

export const flowAgent: FlowAgent = {
  grantTime: restartSpan,
  aim: onMatch(aim),
  aimOutside: (match) => (match === null ? aimOutside() : onMatch(aimOutside)(match)),
  goBack,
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
