// Plays one step on one app.
import type { Locator, RequestRecord, Step, Submission } from '../../model/index.js';
import { appRelative, readableUrl, routeUrl, withoutQuery } from '../../url/url.js';
import { navigate } from '../navigate.js';
import { acrossNavigation, settle, untilQuiet } from '../settle.js';
import { playStory } from '../story.js';
import type { Visit } from '../visit.js';
import * as actions from './actions.js';
import { findNow, findSeen } from './element.js';
import { expectOfPage } from './expect.js';
import { followingPopups, leavePopups } from './follow-popups.js';
import { act, keepTrying, passTime, pause, type Player, StepFailure } from './player.js';
import { runScript } from './script.js';
import { submitForm } from './submit-form.js';

/** As much as a visit to a page gives it. */
const AFTER_LOAD_MS = 3000;
/** With the step's own time, less than the shortest toast stays. */
const AFTER_STEP_MS = 1000;

/** A server may answer a form that it refuses with 400, 401, 403 or 422, and the form again. */
export const isRefusedForm = ({ method, status = 0 }: RequestRecord): boolean =>
  method !== 'GET' && [400, 401, 403, 409, 422].includes(status);

function requireSoundDocument({ visit, expectedStatus }: Player, before: RequestRecord | undefined): void {
  const document = visit.requests.lastDocument();
  if (!document || document === before) return;
  const route = appRelative(visit.settings.appUrl, document.url);
  const [{ status, failure }, page] = [document, readableUrl(withoutQuery(route))];
  if (status === undefined && failure)
    throw new StepFailure(`it leads to ${page}, which failed (${failure})`);
  if (status !== undefined && status >= 400 && status !== expectedStatus(route) && !isRefusedForm(document))
    throw new StepFailure(`it leads to ${page}, which answers ${status}`);
}

async function goto(visit: Visit, path: string): Promise<void> {
  await leavePopups(visit);
  const documents = visit.documents();
  visit.requests.forgetAnswers();
  const url = routeUrl(visit.settings.appUrl, visit.settings.storyPathOf?.(path) ?? path);
  await navigate(visit, url);
  const story = await playStory(visit, url);
  if (story?.isMissing) throw new StepFailure('Storybook has no such story');
  if (story?.failure) throw new StepFailure(`the story failed: ${story.failure}`);
  // A change of the hash alone keeps the document, whose time is used up.
  if (visit.documents() === documents) await act(visit, () => Promise.resolve());
  else await untilQuiet(visit, performance.now() + visit.settings.timeouts.navigationMs);
}

/** A snapshot shows what a visitor sees just after the step. A page that the step loaded gets the time that any page gets. */
export async function settleForSnapshot(player: Player): Promise<void> {
  const { visit } = player;
  const { legacy, timeouts } = visit.settings;
  await passTime(visit, legacy || player.isJustOpened ? AFTER_LOAD_MS : AFTER_STEP_MS, timeouts.navigationMs);
  // Settling scrolls through the page, and ends at its top.
  const scroll = legacy ? undefined : await acrossNavigation(visit, () => visit.ask('scrollPosition'));
  player.stillLoading = await settle(visit);
  if (scroll?.y) await acrossNavigation(visit, () => visit.ask('restoreScroll', scroll.y));
  player.scroll = scroll;
}

async function dispatch(player: Player, step: Step): Promise<Submission | void> {
  const { visit, side } = player;
  switch (step.action) {
    case 'goto':
      return goto(visit, step.path[side]);
    case 'click':
      if (step.at) return actions.clickAt(visit, step.at, step.locator[side]);
      return (step.mustChangePage ? actions.clickAway : actions.click)(visit, step.locator[side]);
    case 'clickOutside':
      return actions.clickOutside(visit, step.of?.[side]);
    case 'clickAt':
      return actions.clickAt(visit, step.at);
    case 'back':
    case 'forward':
    case 'reload':
      return actions.go(visit, step.action);
    case 'focus':
      return actions.focus(visit, step.locator[side]);
    case 'drag':
      return actions.drag(visit, step.locator[side], step.to[side]);
    case 'dialog':
      return visit.guard(visit.tab.answerNextDialog(step.answer));
    case 'script':
      return runScript(player, step.file);
    case 'dblclick':
      return actions.click(visit, step.locator[side], 2);
    case 'hover':
      return actions.hover(visit, step.locator[side]);
    case 'check':
    case 'uncheck':
      return actions.setChecked(visit, step.locator[side], step.action === 'check');
    case 'scroll':
      return actions.scrollTo(visit, step.locator[side]);
    case 'scrollPage':
      return act(visit, () => visit.ask('scrollPage', step.to));
    case 'waitFor':
      await keepTrying(visit, () => findSeen(visit, step.locator[side]));
      return;
    case 'fill':
      return actions.fill(player, step.locator[side], step.text);
    case 'select':
      return actions.select(player, step.locator[side], step.options);
    case 'upload':
      return actions.upload(visit, step.locator[side], await Promise.all(step.files.map(actions.readUpload)));
    case 'press':
      return act(visit, () => visit.tab.input.press(step.keys));
    case 'pause':
      return pause(visit, step.durationMs);
    case 'expect':
      return expectOfPage(player, step);
    case 'submit':
      return submitForm(player, step);
    case 'snapshot':
      if (step.of) await keepTrying(visit, () => findSeen(visit, step.of?.[side] as Locator));
      return settleForSnapshot(player);
  }
}

/** Whether a step may send a server something that it keeps. */
export const mayWrite = ({ action }: Step): boolean =>
  /^(click(At|Outside)?|dblclick|(un)?check|select|upload|press|submit|drag|reload|script)$/.test(action);

export const onlyLooks = ({ action }: Step): boolean => /^(expect|waitFor|pause|snapshot)$/.test(action);

/** Waits for the step's element, so that two apps which take turns to act still do their waiting side by side. */
export async function awaitElement({ visit, side }: Player, step: Step): Promise<void> {
  if (!('locator' in step)) return;
  await keepTrying(visit, () =>
    findNow(visit, step.locator[side], step.action === 'upload' ? 'attached' : 'usable'),
  );
}

/** Of a `snapshot` it does the settling alone. It throws why the step failed. */
export async function performStep(player: Player, step: Step): Promise<Submission | undefined> {
  const before = player.visit.requests.lastDocument();
  const submission = await followingPopups(player.visit, () => dispatch(player, step));
  if (!onlyLooks(step)) player.isJustOpened = step.action === 'goto' || step.action === 'reload';
  // The status of a form's answer is a part of its outcome.
  if (!submission) requireSoundDocument(player, before);
  return submission ?? undefined;
}

/** Takes the pointer off the page, where it would light up whatever has come to lie under it. */
export async function parkPointer(visit: Visit): Promise<void> {
  await acrossNavigation(visit, () => visit.guard(visit.tab.input.move({ x: 0, y: 0 })));
}
