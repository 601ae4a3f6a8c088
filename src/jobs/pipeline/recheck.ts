// Visits a page again where something differs. What varies from visit to visit on both apps is noise.
import { join } from 'node:path';
import { auditPage } from '../../capture/audit-page.js';
import { haveSameInputs } from '../../capture/nondeterminism.js';
import type { PageSettings } from '../../capture/visit-page.js';
import type { Check, CheckContext } from '../../checks/check.js';
import { ruleName, ruleOf } from '../../checks/index.js';
import { loadFailure } from '../../checks/load/load-failure.js';
import type { Pictures } from '../../compare/causes/evidence.js';
import {
  auditNoise,
  learnNoise,
  mergeNoise,
  hasVariation,
  withProjectedNoise,
} from '../../compare/noise/noise.js';
import { readRaster } from '../../compare/pixels/raster.js';
import type { JudgedFact } from '../../judge/policy.js';
import type { Capture, Noise, Pair, PartName, Side } from '../../model/index.js';
import { annotate, readingsOf, STATE_CHECKS, valueOf } from '../../model/index.js';
import { mapInPool } from '../../util/pool.js';
import type { Confirmed, PageContext } from '../context.js';
import { withStateNoise } from '../states/visit-states.js';
import type { OpenPage } from './open.js';
import { debugLog, logDropped } from '../../util/debug.js';

const debug = debugLog('recheck');

/** With two variants, all of these visits agree by chance once in a thousand pages. */
const MAX_ROUNDS = 5;
/** For an app that keeps leaving the value at which the other stands still. */
const MAX_UNDECIDED_ROUNDS = 30;
/** The seconds and minutes of a clock on the page change, and its date does not. */
const LATER_MS = 61_337;
/** Each round has a time of its own, but none so late that a page would refuse its server's. */
const LATER_EACH_ROUND_MS = 1337;

export const isDifference = ({ rule }: JudgedFact): boolean => ruleOf(rule).recheck === 'difference';

/** An error is never noise, so a second visit only tells whether it is intermittent. */
const isRepeatable = (fact: JudgedFact): boolean => isDifference(fact) || fact.trait !== undefined;

const hasNoise = (capture: Capture): boolean =>
  [capture, ...STATE_CHECKS.flatMap((check) => readingsOf(capture, check))].some(({ noise }) =>
    hasVariation(noise),
  );

export const isRechecked = ({ defaults, rules }: Check, canAuditAgain: boolean): boolean =>
  Object.values(rules)
    .map((rule) => rule?.recheck ?? defaults.recheck)
    .some((recheck) => recheck !== 'never' && (recheck !== 'audit' || canAuditAgain));

export function mayBeNoise({ rule, change, severity, certain, trait }: JudgedFact): boolean {
  const { recheck } = ruleOf(rule);
  const canRecheck = recheck === 'audit' ? trait !== undefined : recheck !== 'never';
  return canRecheck && change === 'new' && severity !== 'info' && !certain;
}

const axeRulesOf = (facts: JudgedFact[]): string[] => [
  ...new Set(facts.flatMap(({ rule }) => (ruleOf(rule).recheck === 'audit' ? ruleName(rule) : []))),
];

/** Returns the pair with its noise. `unconfirmed` gives the findings that stand, given the noise learned so far. */
export type Recheck = (pair: Pair, unconfirmed: (pair: Pair) => JudgedFact[]) => Promise<Pair>;

/** Opens the page as the first visit did, but for these changes. */
export type Reopen = (
  side: Side,
  settings: Pick<PageSettings, 'parts' | 'saveScreenshot'>,
  laterMs: number,
) => Promise<OpenPage>;

interface Revisit {
  /** The first capture, with what this visit taught. */
  first: Capture;
  /** Still open. */
  page: OpenPage;
}

export function recheckBy(run: PageContext, context: CheckContext, reopen: Reopen): Recheck {
  async function picturesOf(first: Capture, second: Capture, png?: Uint8Array): Promise<Pictures> {
    const own = valueOf(first.parts.screenshot);
    if (!own || !png) return undefined;
    if (own.hash === valueOf(second.parts.screenshot)?.hash) return { equal: own };
    return { source: await readRaster(join(run.folder.dir, own.path)), target: await readRaster(png) };
  }

  async function axeNoise(first: Capture, { visit }: OpenPage, rules: string[]): Promise<Noise | undefined> {
    const violations = valueOf(first.parts.axe);
    if (!violations || !visit || rules.length === 0) return undefined;
    const later = valueOf(await auditPage(visit, context.settings.a11y, rules));
    return later && auditNoise(violations, later, rules);
  }

  async function visitAgain(first: Capture, round: number, findings: JudgedFact[]): Promise<Revisit> {
    const parts = new Set(Object.keys(first.parts) as PartName[]);
    parts.delete('layout');
    if (!findings.some(({ rule }) => ruleOf(rule).recheckNeedsScreenshot)) parts.delete('screenshot');
    let png: Uint8Array | undefined;
    const saveScreenshot = (picture: Uint8Array): Promise<string> => {
      png = picture;
      return Promise.resolve('');
    };
    const page = await reopen(
      first.side,
      { parts, saveScreenshot },
      LATER_MS + (round - 1) * LATER_EACH_ROUND_MS,
    );
    const second = page.capture;
    if (loadFailure(second, context.route)) {
      const limits = ['A second visit, to tell noise from change, did not show the page.'];
      return { page, first: annotate(first, { limits }) };
    }
    const learned = await picturesOf(first, second, png)
      .then((pictures) => learnNoise(first, second, pictures))
      .catch(logDropped('comparing two visits'));
    const seen = learned ? mergeNoise(first.noise, learned) : first.noise;
    const audited = await axeNoise(first, page, axeRulesOf(findings));
    const secondVisit = first.secondVisit ?? {
      console: valueOf(second.parts.console) ?? [],
      requests: valueOf(second.parts.requests) ?? [],
    };
    return {
      page,
      first: annotate(await withStateNoise(run, first, page, findings, context), {
        noise: audited ? mergeNoise(seen, audited) : seen,
        secondVisit,
      }),
    };
  }

  /**
   * Two apps may draw their variants in turn from one backend, and visits in step would then each keep theirs.
   * Later rounds therefore go one by one, in changing order.
   */
  async function visitAll(
    { target, reference }: Pair,
    round: number,
    findings: JudgedFact[],
  ): Promise<Revisit[]> {
    const isLive = reference && !reference.approved && !loadFailure(reference, context.route);
    const live = isLive ? [target, reference] : [target];
    return mapInPool(round % 2 === 1 && round > 1 ? live.toReversed() : live, round === 1 ? 2 : 1, (first) =>
      visitAgain(first, round, findings),
    );
  }

  return async (firstPair, unconfirmed) => {
    let pair = firstPair;
    let findings = loadFailure(pair.target, context.route) ? [] : unconfirmed(pair);
    for (let round = 1; findings.length > 0; round++) {
      const rules = new Set(findings.map(({ rule }) => rule));
      debug(`${pair.target.place.route}: visit ${round + 1}, for ${[...rules].join(', ')}`);
      const visits = await visitAll(pair, round, findings);
      for (const { first } of visits)
        pair = { ...pair, [first.side === 'target' ? 'target' : 'reference']: first };
      // With no noise, judging again would give the same differences.
      const isSteady = visits.every(({ first }) => !hasNoise(first));
      const standing = (isSteady ? findings : unconfirmed(pair)).filter(isRepeatable);
      findings = [
        ...(round < MAX_ROUNDS ? standing : []),
        ...(round < MAX_UNDECIDED_ROUNDS && !isSteady ? undecided(pair, standing, unconfirmed) : []),
      ];
      // Two visits may draw the same of a few variants. More visits tell more only where something is random.
      const isSettled =
        round === 1 &&
        findings.length > 0 &&
        !findings.some(({ oneSided }) => oneSided) &&
        !(await anyIsNondeterministic(visits)) &&
        !(await hasRace(visits));
      await Promise.all(visits.map(({ page }) => page.close()));
      if (isSettled) break;
    }
    return pair;
  };
}

const changeOf = ({ rule, cause, state }: JudgedFact): string => `${rule} ${state?.key} ${cause}`;

/** A change that is real on one page needs no second visit on the others. A page that varies vouches for nothing. */
export function unlessConfirmed(confirmed: Confirmed, recheck: Recheck): Recheck {
  return async (pair, unconfirmed) => {
    const findings = unconfirmed(pair);
    const changes = [...new Set(findings.map(changeOf))];
    if (findings.every(isRepeatable) && changes.every((change) => confirmed.has(change))) {
      const verdicts = await Promise.all(changes.flatMap((change) => confirmed.get(change) ?? []));
      if (verdicts.every(Boolean)) return pair;
    }
    const rechecking = recheck(pair, (later) => (later === pair ? findings : unconfirmed(later)));
    const isSteady = rechecking.then(
      ({ target, reference }) =>
        [target, reference].every((one) => one?.approved || (one?.noise && !hasNoise(one))),
      () => false,
    );
    for (const change of changes) {
      const earlier = confirmed.get(change);
      confirmed.set(change, earlier ? earlier.then((isReal) => isReal || isSteady) : isSteady);
    }
    return rechecking;
  };
}

/** What passes for noise so far, and would not if further visits went the same way. A flow is too costly to repeat for it. */
function undecided(
  { target, reference }: Pair,
  standing: JudgedFact[],
  unconfirmed: (pair: Pair) => JudgedFact[],
): JudgedFact[] {
  if (!reference?.noise || target.place.step !== undefined) return [];
  return unconfirmed({ target: withProjectedNoise(target), reference: withProjectedNoise(reference) }).filter(
    ({ oneSided, rule, cause }) =>
      oneSided && !standing.some((one) => one.rule === rule && one.cause === cause),
  );
}

/** One by one, since the apps may share a backend. */
async function anyIsNondeterministic(visits: Revisit[]): Promise<boolean> {
  for (const { page } of visits) if (await page.isNondeterministic()) return true;
  return false;
}

/** Such as that of a script with the HTML parser. */
async function hasRace([one, other]: Revisit[]): Promise<boolean> {
  const markupOf = ({ first }: Revisit): string | undefined => valueOf(first.parts.page)?.markupHash;
  if (!one?.page.visit || !other?.page.visit || markupOf(one) === markupOf(other)) return false;
  return haveSameInputs(one.page.visit, other.page.visit);
}
