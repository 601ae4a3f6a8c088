// Visits a page again where something differs. What varies from visit to visit on both apps is noise.
import { join } from 'node:path';
import { auditPage } from '../../capture/audit-page.js';
import type { PageSettings } from '../../capture/visit-page.js';
import type { CheckContext } from '../../checks/check.js';
import { loadFailure } from '../../checks/load/load-failure.js';
import type { Pictures } from '../../compare/causes/evidence.js';
import { auditNoise, learnNoise, mergeNoise } from '../../compare/noise/noise.js';
import { readRaster } from '../../compare/pixels/raster.js';
import { isComparable } from '../../judge/evidence.js';
import { judgePage } from '../../judge/page.js';
import type { JudgedFact } from '../../judge/policy.js';
import { type Capture, type PartName, valueOf } from '../../model/page/capture.js';
import type { Pair } from '../../model/page/comparison.js';
import type { Side } from '../../model/scenario/scenario.js';
import { compareOutlines } from '../../compare/compare.js';
import type { RunContext } from '../context.js';
import { examinePair } from '../../run/examine-pair.js';
import { hasOneTab, type OpenPage } from './open.js';

/** With two variants, all of these visits agree by chance once in a thousand pages. */
const MAX_ROUNDS = 5;
/** The seconds and minutes of a clock on the page change, and its date does not. */
const LATER_MS = 61_337;
/** Each round has a time of its own, but none so late that a page would refuse its server's. */
const LATER_EACH_ROUND_MS = 1337;
const DIFFERENCES = /^(visual|content|forms|requests|state)\//;
const ERRORS = /^(console|network)\//;

export const isDifference = ({ rule }: JudgedFact): boolean => DIFFERENCES.test(rule);

/** The axe rules of these findings. */
const axeRulesOf = (facts: JudgedFact[]): string[] => [
  ...new Set(facts.flatMap(({ rule, trait }) => (trait === undefined ? [] : rule.replace('a11y/', '')))),
];

type Reopened = Omit<OpenPage, 'visit' | 'isLost'> & Partial<Pick<OpenPage, 'visit'>>;

/** Opens the page as the first visit did, but for these changes. */
export type Reopen = (
  side: Side,
  settings: Pick<PageSettings, 'parts' | 'saveScreenshot'>,
  laterMs: number,
) => Promise<Reopened>;

export async function unconfirmedFindings(
  run: RunContext,
  pair: Pair,
  context: CheckContext,
): Promise<JudgedFact[]> {
  const { target, reference } = pair;
  const comparison =
    reference && isComparable(pair, context)
      ? compareOutlines(
          target,
          reference,
          await examinePair(target, reference, context.settings.visual.tolerance, run.folder.dir),
        )
      : undefined;
  // axe needs the second visit's page open, which a flow's replay and a browser with one tab do not leave it.
  const canAuditAgain = reference && target.place.flow === undefined && !hasOneTab(run, target.place);
  const enabled = context.settings.enabled.filter(
    (name) => DIFFERENCES.test(`${name}/`) || ERRORS.test(`${name}/`) || (name === 'a11y' && canAuditAgain),
  );
  const { facts } = judgePage(
    { ...pair, comparison },
    { ...context, settings: { ...context.settings, enabled } },
    run.scenario.gate,
  );
  return facts.filter(
    ({ rule, change, severity, certain, trait }) =>
      change === 'new' &&
      severity !== 'info' &&
      !certain &&
      (!rule.startsWith('a11y/') || trait !== undefined),
  );
}

interface Round {
  run: RunContext;
  context: CheckContext;
  reopen: Reopen;
  number: number;
  needsPictures: boolean;
  axeRules: string[];
}

/** Adds what the visit teaches to the first capture, and returns the page, still open. */
async function visitAgain(
  first: Capture,
  { run, context, reopen, number, needsPictures, axeRules }: Round,
): Promise<Reopened> {
  const own = valueOf(first.parts.screenshot);
  const parts = new Set(Object.keys(first.parts) as PartName[]);
  parts.delete('layout');
  if (!needsPictures) parts.delete('screenshot');
  let png: Uint8Array | undefined;
  const saveScreenshot = (picture: Uint8Array): Promise<string> => {
    png = picture;
    return Promise.resolve('');
  };
  const page = await reopen(
    first.side,
    { parts, saveScreenshot },
    LATER_MS + (number - 1) * LATER_EACH_ROUND_MS,
  );
  const second = page.capture;
  if (loadFailure(second, context.route)) {
    first.limits.push('A second visit, to tell noise from change, did not show the page.');
    return page;
  }
  const pictures: Pictures =
    own &&
    png &&
    (own.hash === valueOf(second.parts.screenshot)?.hash
      ? { equal: own }
      : { source: await readRaster(join(run.folder.dir, own.path)), target: await readRaster(png) });
  first.noise = mergeNoise(first.noise, learnNoise(first, second, pictures));
  const violations = valueOf(first.parts.axe);
  if (violations && page.visit && axeRules.length > 0) {
    second.parts.axe = await auditPage(page.visit, context.settings.a11y, axeRules);
    const later = valueOf(second.parts.axe);
    if (later) first.noise = mergeNoise(first.noise, auditNoise(violations, later, axeRules));
  }
  first.secondVisit ??= {
    console: valueOf(second.parts.console) ?? [],
    requests: valueOf(second.parts.requests) ?? [],
  };
  return page;
}

/**
 * Two apps may draw their variants in turn from one backend, and visits in step would then each keep theirs.
 * Later rounds therefore go one by one, in changing order.
 */
async function visitAll(live: Capture[], round: Round): Promise<Reopened[]> {
  if (round.number === 1) return Promise.all(live.map((first) => visitAgain(first, round)));
  const pages: Reopened[] = [];
  for (const first of round.number % 2 === 0 ? live : live.toReversed())
    pages.push(await visitAgain(first, round));
  return pages;
}

/** One by one, for the same reason. */
async function anyInvolvesChance(pages: Reopened[]): Promise<boolean> {
  for (const page of pages) if (await page.isNondeterministic()) return true;
  return false;
}

/** `findDoubts` gives the findings that noise may yet explain. */
export async function confirm(
  run: RunContext,
  pair: Pair,
  context: CheckContext,
  reopen: Reopen,
  findDoubts = (): Promise<JudgedFact[]> => unconfirmedFindings(run, pair, context),
): Promise<void> {
  if (loadFailure(pair.target, context.route)) return;
  const live = [pair.target, pair.reference].filter(
    (capture): capture is Capture =>
      capture !== undefined && !capture.approved && !loadFailure(capture, context.route),
  );
  let doubts = await findDoubts();
  for (let number = 1; number <= MAX_ROUNDS && doubts.length > 0; number++) {
    const needsPictures = doubts.some(({ rule }) => /^visual\/(image|pixels|more)$/.test(rule));
    const pages = await visitAll(live, {
      run,
      context,
      reopen,
      number,
      needsPictures,
      axeRules: axeRulesOf(doubts),
    });
    doubts = (await findDoubts()).filter((doubt) => isDifference(doubt) || doubt.trait !== undefined);
    // Two visits may draw the same of a few variants. Only where chance is at work can more visits tell more.
    const showsChance = doubts.some(({ oneSided }) => oneSided);
    if (number === 1 && doubts.length > 0 && !showsChance && !(await anyInvolvesChance(pages))) doubts = [];
    await Promise.all(pages.map((page) => page.close()));
  }
}
