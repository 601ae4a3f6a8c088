import type { Capture, CheckSettings, Comparison, Fact, Pair, RequestRecord } from '../../model/index.js';
import { fileOf, MAX_MESSAGE_LENGTH, valueOf } from '../../model/index.js';
import { listSome, plural, truncate } from '../../text/text.js';
import { format1Path } from '../../url/format-1-identity.js';
import { stablePath } from '../../url/identity.js';
import { appRelative } from '../../url/url.js';
import type { Check, Rule, Rules } from '../check.js';
import { textFact } from '../content/text-fact.js';
import { hasFailed, urlSubject } from '../network.js';
import { biggestFirst, bySize, listing, ofKind, refOf, weightOf } from '../shared/differences.js';
import { isPlainText, lossFact } from '../shared/loss.js';
import { elementFacts } from './element-facts.js';
import { styleFacts } from './style-facts.js';

// A style sheet that fails to load, or is no longer linked, is the one cause of all the styles that go with it.

function sheetsOf(capture: Capture | undefined): Map<string, RequestRecord> {
  const sheets = (valueOf(capture?.parts.requests) ?? []).filter(({ type }) => type === 'stylesheet');
  return new Map(sheets.map((sheet) => [stablePath(appRelative(capture?.appUrl ?? '', sheet.url)), sheet]));
}

function lostSheet({
  target,
  reference,
}: Pair): { path: string; format1Path: string; how: string; failed: boolean } | undefined {
  const [before, after] = [sheetsOf(reference), sheetsOf(target)];
  const named = (path: string, capture: Capture | undefined): { path: string; format1Path: string } => ({
    path,
    format1Path: format1Path(appRelative(capture?.appUrl ?? '', sheetsOf(capture).get(path)?.url ?? path)),
  });
  for (const [path, sheet] of after) {
    const old = before.get(path);
    if (hasFailed(sheet) && !(old && hasFailed(old)))
      return {
        ...named(path, target),
        how: sheet.status ? `answered ${sheet.status}` : 'failed to load',
        failed: true,
      };
  }
  // Under another name, it may have become part of any new sheet.
  const dropped = [...before].filter(([path, sheet]) => !after.has(path) && !hasFailed(sheet));
  const path =
    dropped.length === 1 && [...after.keys()].every((other) => before.has(other)) && dropped[0]?.[0];
  return path ? { ...named(path, reference), how: 'is no longer loaded', failed: false } : undefined;
}

function foldIntoLostSheet(facts: Fact[], pair: Pair): Fact[] {
  const sheet = facts.length > 1 ? lostSheet(pair) : undefined;
  if (!sheet) return facts;
  const file = fileOf(sheet.path);
  const wasSetThere = ({ lostStyle, details }: Fact): boolean =>
    lostStyle !== undefined && (sheet.failed || stablePath(String(details?.['location'])).includes(file));
  const follows = (fact: Fact): boolean =>
    wasSetThere(fact) ||
    (fact.details?.['cssRule'] === undefined && !/^visual\/(image|text)$/.test(fact.rule));
  const canTell = Object.keys(pair.reference?.styleSources ?? {}).length > 0;
  if (canTell ? facts.filter(wasSetThere).length < 2 : !sheet.failed) return facts;

  const folded = facts.filter(follows).sort((a, b) => (b.weight ?? 0) - (a.weight ?? 0));
  const [biggest] = folded;
  if (!biggest) return facts;
  const message = `Style sheet ${file} ${sheet.how}, and ${plural(folded.length, 'style')} went with it, such as ${biggest.lostStyle ?? biggest.message}`;
  return [
    {
      rule: 'visual/style-sheet',
      cause: sheet.path,
      format1: { cause: sheet.format1Path, message: message.replace(file, () => fileOf(sheet.format1Path)) },
      subject: urlSubject(sheet.path),
      message,
      traced: canTell
        ? { message, plainCauses: folded.flatMap(({ traced, cause }) => traced?.plainCauses ?? [cause]) }
        : undefined,
      weight: weightOf(folded),
      ...listing(folded),
    },
    ...facts.filter((fact) => !follows(fact)),
  ];
}

/** From this part of the threshold on, the share warns. */
const NEAR = 0.8;
const MAX_CAUSES = 6;
const MAX_LOSSES = 3;

const warns = (summary: string): Rule => ({ severity: 'warn', priority: 'P2', summary });
/** Only a second screenshot can tell whether it varies from visit to visit. */
const seenInPixels = (summary: string): Rule => ({ ...warns(summary), recheckNeedsScreenshot: true });

const RULES: Rules = {
  'visual/missing': {
    harm: 'content',
    advice: 'Put back the missing elements',
    severity: 'block',
    priority: 'P2',
    summary: 'An element is gone or hidden.',
  },
  'visual/extra': warns('An element is new.'),
  'visual/layout-shift': warns('A margin, padding or layout style changed, or an element moved.'),
  'visual/colour': warns('A colour changed. Within the tolerance it only informs.'),
  'visual/style': warns('Another style changed, such as a font size, border or shadow.'),
  'visual/style-sheet': warns('A style sheet does not load or is no longer linked, and its styles are lost.'),
  'visual/size': warns("An element's size changed."),
  'visual/image': seenInPixels('An image, drawing or canvas shows something else, or does not load.'),
  'visual/font': warns('Text is drawn in another font, with no change of style.'),
  'visual/text': warns('A text changed, and the `content` check is off.'),
  'visual/pixels': seenInPixels('An area looks different, and nothing in the outline says why.'),
  'visual/more': seenInPixels('The smaller causes of a page that has many.'),
  'visual/threshold': {
    showsWholePage: true,
    severity: 'block',
    priority: 'P2',
    summary:
      "The share of changed pixels is over the threshold. If a cause is known, the page's biggest cause blocks instead.",
  },
  'visual/near-threshold': {
    showsWholePage: true,
    severity: 'warn',
    priority: 'P3',
    summary: 'The changed share is at 80 to 100% of the threshold, and no cause warns.',
  },
  'visual/font-rendering': {
    severity: 'info',
    priority: 'P3',
    summary: 'Only anti-aliasing differs.',
  },
  'visual/noise': {
    incidental: true,
    severity: 'info',
    priority: 'P3',
    summary: 'Something varies between two visits to one app, and was left out.',
  },
};

/** Plain words are the `content` check's to report, where it compares them. */
const contentTellsWords = ({ enabled, content }: CheckSettings): boolean =>
  enabled.includes('content') && content.text === 'exact';

function causesOf(pair: Pair, comparison: Comparison, settings: CheckSettings): Fact[] {
  const losses = ofKind(comparison, 'missing').filter(
    ({ unseen, source = 0 }) =>
      !unseen && !(contentTellsWords(settings) && isPlainText(comparison.source, source)),
  );
  const texts = settings.enabled.includes('content')
    ? []
    : ofKind(comparison, 'text').map((change) => textFact('visual/text', change, comparison));
  const others = foldIntoLostSheet(
    [...styleFacts(pair, comparison), ...elementFacts(pair, comparison), ...texts],
    pair,
  );
  const informs = (fact: Fact): boolean => (fact.severity ?? RULES[fact.rule]?.severity) === 'info';
  return [
    ...biggestFirst(
      losses.map((loss) => lossFact('visual/missing', loss, pair, comparison)),
      MAX_LOSSES,
      { rule: 'visual/missing', noun: 'missing element' },
    ),
    ...biggestFirst(
      others.filter((fact) => !informs(fact)),
      MAX_CAUSES,
      { rule: 'visual/more', noun: 'difference' },
    ),
    ...others.filter(informs).slice(0, MAX_CAUSES),
  ];
}

/** A share over the threshold is the consequence of the causes, so the biggest of them carries it. */
function withShare(
  causes: Fact[],
  { target }: Pair,
  comparison: Comparison,
  settings: CheckSettings,
): Fact[] {
  const { changedPercent = 0 } = valueOf(comparison.pixels) ?? {};
  const { thresholdPercent } = settings.visual;
  const isAllNoise = comparison.differences.length === 0 && comparison.noisy.length > 0;
  if (changedPercent === 0 || changedPercent < thresholdPercent * NEAR || isAllNoise) return causes;
  const over = changedPercent > thresholdPercent;
  const share = `${changedPercent}% of the page differs, ${over ? 'over' : 'close to'} the threshold of ${thresholdPercent}%`;
  const named = causes.filter(
    ({ rule, severity }) => rule !== 'visual/font-rendering' && severity !== 'info',
  );
  const biggest = bySize(named)[0]?.[1];
  const wordsBlock =
    contentTellsWords(settings) &&
    comparison.differences.some(({ kind }) => kind === 'text' || kind === 'missing');
  if (!biggest)
    return wordsBlock
      ? causes
      : [
          ...causes,
          {
            rule: over ? 'visual/threshold' : 'visual/near-threshold',
            cause: target.place.route,
            message: share,
          },
        ];
  if (!over) return causes;
  const blocking = ({ message, family, details, ...fact }: Fact): Fact => ({
    ...fact,
    severity: 'block',
    message: message.length + share.length + 2 <= MAX_MESSAGE_LENGTH ? `${message}; ${share}` : message,
    family: family && { ...family, lead: `${share}. ${family.lead}` },
    details: { ...details, share },
  });
  return causes.map((cause) => (biggest.includes(cause) ? blocking(cause) : cause));
}

function noiseFacts(comparison: Comparison): Fact[] {
  const elements = comparison.noisy.slice(0, 5).map((difference) => refOf(comparison, difference));
  // What noise says differs from run to run, and would give the finding another id each time.
  const names = [...new Set(elements.map(({ selector, name }) => truncate(selector ?? name, 60)))];
  return names.length === 0
    ? []
    : [
        {
          rule: 'visual/noise',
          cause: names.join(),
          message: `Left out, since it varies from visit to visit: ${listSome(names)}`,
          elements,
        },
      ];
}

export const visual: Check = {
  name: 'visual',
  defaults: {
    harm: 'looks',
    recheck: 'difference',
    advice: 'Review the changes in appearance',
    mergeEnginesBy: 'css-rule',
  },
  needs: ['outline'],
  wants: ['screenshot'],
  needsReference: true,
  rules: RULES,
  judge(pair, { settings }) {
    const { comparison } = pair;
    if (!comparison) return [];
    const { pixels } = comparison;
    const skipped: Fact[] =
      pixels?.status === 'unsupported'
        ? [
            {
              rule: 'visual/not-run',
              severity: 'info',
              cause: pixels.reason,
              message: `Pixels were not compared: ${pixels.reason}`,
            },
          ]
        : [];
    return [
      ...withShare(causesOf(pair, comparison, settings), pair, comparison, settings),
      ...noiseFacts(comparison),
      ...skipped,
    ];
  },
  measure({ comparison }, { settings }) {
    const pixels = valueOf(comparison?.pixels);
    if (!pixels) return {};
    const { diff: _, ...measures } = pixels;
    return { visual: { ...measures, thresholdPercent: settings.visual.thresholdPercent } };
  },
};
