// What exploring adds to the HTML report: each finding's pictures and flow, and the controls that were left out.
import type { Box, Finding, Picture, SidedPictures } from '../../model/index.js';
import { BOTH_SIDES, describeTried } from '../../model/index.js';
import { plural } from '../../text/text.js';
import { fileLink } from '../shared/links.js';
import { describeRoute } from '../shared/wording.js';
import type { Context } from './context.js';
import { areaOf, marksIn, positionIn } from './crops.js';

const MAX_ROWS = 500;
/** Of a picture's width. It shows about what a window does. */
const ASPECT = 0.56;
const MIN_HEIGHT_PX = 480;

function windowAround(picture: Picture, box?: Box): Box {
  const height = Math.min(picture.height, Math.max(MIN_HEIGHT_PX, Math.round(picture.width * ASPECT)));
  const isOnFirstScreen = !box || box.y + Math.min(box.height, height / 2) <= height;
  const y = isOnFirstScreen ? 0 : Math.min(Math.round(box.y - height / 4), picture.height - height);
  return { x: 0, y, width: picture.width, height };
}

/** The first of a finding's occurrences that exploring saw. */
export function reproductionView({ occurrences }: Finding, { referenceLabel }: Context): object | undefined {
  const {
    after: steps = [],
    elements = [],
    reproduction,
  } = occurrences.find((one) => one.reproduction) ?? {};
  if (!reproduction) return undefined;
  const { before, after, control, flow } = reproduction;
  const row = (when: string, pictures: SidedPictures, boxes: { source?: Box; target?: Box }[]): object[] =>
    BOTH_SIDES.flatMap((side) => {
      const picture = pictures[side];
      if (!picture) return [];
      const shown = boxes.at(-1);
      const area = windowAround(picture, shown?.[side] ?? shown?.source ?? shown?.target);
      return {
        label: side === 'source' ? referenceLabel : 'Target',
        when,
        href: fileLink(picture.path),
        width: area.width,
        height: area.height,
        position: positionIn(area, areaOf(picture)),
        marks: marksIn(
          area,
          boxes.map((box) => box[side]),
        ),
      };
    });
  return {
    steps,
    flow: flow.trimEnd(),
    rows: [row('before', before, control ? [control] : []), row('after', after, elements)],
  };
}

export function controlsView({ report: { explore } }: Context): object | undefined {
  if (!explore || explore.controls === 0) return undefined;
  return {
    summary: `${describeTried(explore)}, in ${plural(explore.actions, 'action')}. A control that recurs counts once.`,
    rows: explore.leftOut.slice(0, MAX_ROWS).map(({ name, after, reason, ...place }) => ({
      name,
      reason,
      where: [describeRoute(place), ...(after ?? [])].join(' › '),
    })),
    more: Math.max(0, explore.leftOut.length - MAX_ROWS),
  };
}
