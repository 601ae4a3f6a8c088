// Which part of each screenshot shows a finding. The browser does the cutting, so no picture is written.
import { behaviourOf } from '../../checks/index.js';
import type { Box, Finding, Occurrence, PageResult, Picture, SeenInState } from '../../model/index.js';
import { union } from '../../model/index.js';
import { fileLink } from '../shared/links.js';
import { describeSetting } from '../shared/wording.js';
import type { Context } from './context.js';

const MARGIN_PX = 48;
const MIN_WIDTH_PX = 520;
const LOWEST_PX = 150;
/** A tall element is shown from its top, so that a finding fits a screen. */
const MAX_HEIGHT_PX = 400;
const MAX_ASPECT = 0.6;

interface CropSubject {
  source: Box[];
  target: Box[];
}

const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

function overlap(a: Box, b: Box): Box | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width >= 0 && height >= 0 ? { x, y, width, height } : undefined;
}

export const areaOf = ({ width, height }: Picture): Box => ({ x: 0, y: 0, width, height });

const share = (part: number, whole: number): string => `${+((100 * part) / whole).toFixed(3)}%`;

/** CSS that puts a box where it stands within an area, at whatever size the area is drawn. */
export const positionIn = (area: Box, { x, y, width, height }: Box): string =>
  `left:${share(x - area.x, area.width)};top:${share(y - area.y, area.height)};` +
  `width:${share(width, area.width)};height:${share(height, area.height)}`;

/** The outline is drawn around the box, so a box at the area's edge is moved in to keep it in sight. */
export function marksIn(area: Box, boxes: (Box | undefined)[]): string[] {
  const gap = area.width / 100;
  const inner = {
    x: area.x + gap,
    y: area.y + gap,
    width: area.width - 2 * gap,
    height: area.height - 2 * gap,
  };
  return partsIn(area, boxes).map((box) => positionIn(area, overlap(inner, box) ?? box));
}

const partsIn = (area: Box, boxes: (Box | undefined)[]): Box[] =>
  boxes.flatMap((box) => (box && overlap(area, box)) ?? []);

/** Two areas of one size. They are the same area where both boxes fit it, so that a move shows as one. */
export function cropAreas(source: Box, target: Box, pictures: [Picture, Picture]): [Box, Box] {
  const widest = Math.max(...pictures.map(({ width }) => width));
  const both = union(source, target);
  const near = both.height - Math.max(source.height, target.height) < MAX_HEIGHT_PX / 2;
  const [first, second] = near ? [both, both] : [source, target];
  const width = clamp(Math.max(first.width, second.width) + 2 * MARGIN_PX, MIN_WIDTH_PX, widest);
  const height = clamp(
    Math.max(first.height, second.height) + 2 * MARGIN_PX,
    Math.max(LOWEST_PX, width / 4),
    Math.max(MAX_HEIGHT_PX, width * MAX_ASPECT),
  );
  const around = (box: Box, tallest: number): Box => ({
    x: Math.round(clamp(box.x + (box.width - width) / 2, 0, widest - width)),
    y: Math.round(
      clamp(box.y - Math.max((height - box.height) / 2, MARGIN_PX / 2), 0, Math.max(0, tallest - height)),
    ),
    width: Math.round(width),
    height: Math.round(height),
  });
  const [a, b] = pictures;
  const tallest = Math.max(a.height, b.height);
  return [around(first, near ? tallest : a.height), around(second, near ? tallest : b.height)];
}

function subjectOf({ rule }: Finding, { elements = [], state }: Occurrence, page: PageResult): CropSubject {
  const boxesOn = (side: keyof CropSubject): Box[] => {
    // A baseline has no pictures of its states, and what it alone has is then marked on the target's.
    const picture = page.screenshots[side] ?? (state && page.screenshots.target);
    const boxes = elements.map((element) => element[side]);
    return picture ? partsIn(areaOf(picture), boxes) : [];
  };
  const regions =
    (rule === 'visual/threshold' || rule === 'visual/near-threshold') &&
    elements.length === 0 &&
    page.measures.visual?.regions;
  if (!regions) return { source: boxesOn('source'), target: boxesOn('target') };
  return { source: [], target: regions.toSorted((a, b) => b.width * b.height - a.width * a.height) };
}

function sidesView(page: PageResult, subject: CropSubject, context: Context): object[] {
  const { source, target } = page.screenshots;
  const any = target ?? source;
  if (!any) return [];
  const box = subject.target[0] ?? subject.source[0] ?? { ...areaOf(any), height: MAX_HEIGHT_PX };
  const [sourceArea, targetArea] = cropAreas(subject.source[0] ?? box, box, [source ?? any, any]);
  const sides = [
    { side: 'source', label: context.referenceLabel, picture: source, area: sourceArea },
    { side: 'target', label: 'Target', picture: target, area: targetArea },
  ] as const;
  const isGone = subject.target.length === 0 && subject.source.length > 0;
  return sides.flatMap(({ side, label, picture, area }) => {
    if (!picture) return [];
    const ghost = side === 'target' && isGone;
    return {
      side,
      label,
      ghost,
      href: fileLink(picture.path),
      width: area.width,
      height: area.height,
      position: positionIn(area, areaOf(picture)),
      marks: marksIn(area, ghost ? subject.source : subject[side]),
      focus: marksIn(areaOf(picture), (ghost ? subject.source : subject[side]).slice(0, 1))[0],
    };
  });
}

/** A range of widths is pictured at one of them. */
function settingIn({ name, widths, screenshots }: SeenInState, place: Occurrence): string {
  if (!widths) return `${describeSetting(place)}, ${name}`;
  return describeSetting({ ...place, viewport: `${screenshots?.target?.width}px` });
}

/** For each of a finding's viewports, the first page that has something to show: by preference, what its title names. */
export function cropsView(finding: Finding, context: Context): object[] {
  const byViewport = new Map<number | undefined, object>();
  const isNamed = ({ elements = [] }: Occurrence): number =>
    Number(elements.some(({ name }) => finding.message.startsWith(name)));
  for (const occurrence of finding.occurrences.toSorted((a, b) => isNamed(b) - isNamed(a))) {
    const viewport = context.viewportCode(occurrence);
    const found = !byViewport.has(viewport) && context.pageAt(occurrence);
    // An explored action has pictures of its own.
    if (!found || occurrence.reproduction) continue;
    const { state } = occurrence;
    const page = state ? { ...found.page, screenshots: state.screenshots ?? {} } : found.page;
    const subject = subjectOf(finding, occurrence, page);
    if (subject.source.length + subject.target.length === 0 && !behaviourOf(finding.rule).showsWholePage)
      continue;
    const sides = sidesView(page, subject, context);
    const { route } = occurrence;
    if (sides.length > 0)
      byViewport.set(viewport, {
        sides,
        viewport,
        pageWidth: page.screenshots.target?.width,
        anchor: found.anchor,
        route,
        inState: state !== undefined,
        setting: state ? settingIn(state, occurrence) : describeSetting(occurrence),
      });
  }
  return [...byViewport.values()];
}
