import { checkOf, type Finding, type Measures, type PageResult } from '../../model/index.js';
import { formatDuration, plural } from '../../text/text.js';
import { fileLink } from '../shared/links.js';
import { PAGE_STATES, rankOfPage, stateOf } from '../shared/page-state.js';
import * as words from '../shared/wording.js';
import type { Context } from './context.js';
import { areaOf, marksIn } from './crops.js';
import { groupOf } from './findings.js';

const MAX_FINDINGS = 8;
const MAX_MARKS = 12;

function measuresView({ httpStatus, loadMs, a11yScore, sourceA11yScore, visual }: Measures): string[] {
  const before =
    sourceA11yScore === undefined || sourceA11yScore === a11yScore ? '' : `, was ${sourceA11yScore}`;
  const moved = visual !== undefined && visual.rawPercent > visual.changedPercent;
  return [
    httpStatus !== undefined && `HTTP ${httpStatus}`,
    loadMs !== undefined && `Loaded in ${formatDuration(loadMs)}`,
    a11yScore !== undefined && `Accessibility ${a11yScore}${before}`,
    visual?.changedPixels &&
      `${words.percent(visual.changedPercent)} changed, of ${words.percent(visual.thresholdPercent)} allowed ` +
        `(${visual.changedPixels.toLocaleString('en')} px in ${plural(visual.regions.length, 'region')})`,
    moved && `${words.percent(visual.rawPercent)} counting content that only moved`,
  ].filter((measure) => typeof measure === 'string');
}

function viewerView(page: PageResult, findings: Finding[], context: Context): object | undefined {
  const { screenshots, measures } = page;
  const labels = { source: context.referenceLabel, target: 'Target', diff: 'Difference' };
  const widest = Math.max(0, ...Object.values(screenshots).map((picture) => picture?.width ?? 0));
  const elements = findings
    .filter(({ severity }) => severity !== 'info')
    .slice(0, MAX_MARKS)
    .flatMap((finding) => context.occurrenceAt(finding, page)?.elements ?? []);
  const pictures = (['source', 'target', 'diff'] as const).flatMap((side) => {
    const picture = screenshots[side];
    if (!picture) return [];
    const area = areaOf(picture);
    const boxes = side === 'diff' ? [] : elements.map((element) => element[side]);
    return {
      ...picture,
      side,
      label: labels[side],
      href: fileLink(picture.path),
      widthPercent: +((100 * picture.width) / widest).toFixed(2),
      marks: marksIn(area, boxes).slice(0, MAX_MARKS),
    };
  });
  if (pictures.length === 0) return undefined;
  const comparable = Boolean(screenshots.source && screenshots.target);
  const noDiff = !measures.visual
    ? 'The screenshots were not compared.'
    : measures.visual.rawPercent === 0
      ? 'No pixels differ.'
      : 'Content only moved or was removed.';
  return { pictures, widest, comparable, noDiff: comparable && !screenshots.diff && noDiff };
}

function pageView(page: PageResult, context: Context): object {
  const { route, title, measures } = page;
  const findings = context.findingsAt(page);
  const state = PAGE_STATES[stateOf(page)];
  const alarms = findings.filter(({ severity }) => severity !== 'info').length;
  const changed = measures.visual?.changedPercent;
  return {
    ...state,
    route,
    title,
    setting: words.describeSetting(page),
    anchor: context.pageAt(page)?.anchor,
    statuses: [...new Set([state.tone, ...findings.map(groupOf)])].join(' '),
    checks: [...new Set(findings.map(({ rule }) => checkOf(rule)))].join(' '),
    placeCodes: context.placeCodes([page]),
    tally: [alarms && plural(alarms, 'finding'), changed && `${words.percent(changed)} changed`]
      .filter(Boolean)
      .join(' · '),
    measures: measuresView(measures),
    externalLinks: measures.externalLinks,
    findings: findings.slice(0, MAX_FINDINGS).map((finding) => ({
      anchor: context.anchorOf(finding),
      headline: words.headline(finding),
      standing: groupOf(finding),
    })),
    findingsLeftOut: Math.max(0, findings.length - MAX_FINDINGS),
    viewer: viewerView(page, findings, context),
  };
}

export function pagesView(context: Context): object | undefined {
  const pages = context.report.pages.toSorted((a, b) => rankOfPage(a) - rankOfPage(b));
  // One is open, to show what a row holds.
  const open = pages.find(({ screenshots }) => screenshots.diff) ?? pages[0];
  const approvable = new Map(
    context.reviewing?.approvable.map((index) => [context.report.pages[index], String(index)]),
  );
  return (
    open && {
      pages: pages.map((page) => ({
        ...pageView(page, context),
        open: page === open,
        approve: approvable.get(page),
      })),
      approveAll: approvable.size > 1,
    }
  );
}
