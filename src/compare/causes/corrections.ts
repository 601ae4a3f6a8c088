// A second look at the first causes that were found: some are one change seen twice, and some hide another.
import type { Box, Difference, DifferenceOf, Side, Tree, StyleDifference } from '../../model/index.js';
import {
  areaOf,
  closest,
  contains,
  encloses,
  inflate,
  isChange,
  isFaint,
  isPseudo,
  isResized,
  nodeAt,
  oppositeSide,
  PSEUDO_PROPERTIES,
  siblingOf,
  SIDES,
  styleAt,
  TEXT,
  textOf,
  valueIn,
} from '../../model/index.js';
import { hasWords } from '../../text/text.js';
import { groupBy } from '../../util/group-by.js';
import { type Pairing, sourceOf } from '../pairing/pairing.js';
import type { Evidence } from './evidence.js';
import { textDifference } from './text-changes.js';
import { isAligned } from './text-styles.js';

/** Causes that others tell better. With no `by`, together they change nothing. */
export interface Correction {
  replaced: Difference[];
  by?: Difference;
}

/** A line between two neighbours may be either's border. */
function movedBorders(changes: StyleDifference[], { target: tree }: Pairing): Correction[] {
  const gained = new Map(
    changes
      .filter(({ from }) => from === 'none')
      .map((change) => [`${change.target} ${change.property}`, change]),
  );
  return changes.flatMap((lost): Correction[] => {
    const edge = SIDES.find((side) => lost.property === `border-${side}`);
    if (!edge || lost.to !== 'none' || lost.target === undefined) return [];
    const step = /top|left/.test(edge) ? -1 : 1;
    const other = gained.get(`${siblingOf(tree, lost.target, step)} border-${oppositeSide(edge)}`);
    if (other?.target === undefined) return [];
    const [first, second] = [lost.target, other.target]
      .sort((a, b) => a - b)
      .map((at) => nodeAt(tree, at).box) as [Box, Box];
    const space = /top|bottom/.test(edge)
      ? second.y - first.y - first.height
      : second.x - first.x - first.width;
    if (isChange(space)) return [];
    return [
      { replaced: [lost, other], by: lost.from === other.to ? undefined : { ...other, from: lost.from } },
    ];
  });
}

/** What is lost here and new there has moved, if it is the only drawing of its kind, or a link with one id and address. */
function movedElements(differences: Difference[], pairing: Pairing): Correction[] {
  const kindOf = (tree: Tree, index: number): string | undefined => {
    const { tag, classes, name, box, id, url } = nodeAt(tree, index);
    if (id && url) return `${tag} ${id} ${url} ${textOf(tree, index, 200)}`;
    return tag === 'svg'
      ? `${classes} ${name} ${Math.round(box.width)} ${Math.round(box.height)}`
      : undefined;
  };
  const [lost, gained] = [
    differences.filter(({ kind, source = 0 }) => kind === 'missing' && kindOf(pairing.source, source)),
    differences.filter(({ kind, target = 0 }) => kind === 'extra' && kindOf(pairing.target, target)),
  ];
  if (lost.length === 0 || gained.length === 0) return [];
  const [before, after] = [pairing.source, pairing.target].map((tree) =>
    groupBy(tree.nodes.keys(), (index) => kindOf(tree, index)),
  );
  return lost.flatMap((loss): Correction[] => {
    const kind = kindOf(pairing.source, loss.source as number);
    const [target, another] = after?.get(kind) ?? [];
    const gain = gained.find((one) => one.target === target);
    if (!gain || target === undefined || another !== undefined || before?.get(kind)?.length !== 1) return [];
    const by: Difference = {
      kind: 'reordered',
      source: loss.source,
      target,
      after: siblingOf(pairing.target, target, -1),
      weight: gain.weight,
    };
    const [from, to] = [
      nodeAt(pairing.source, loss.source as number).name,
      nodeAt(pairing.target, target).name,
    ];
    const renamed: Difference[] =
      from === to
        ? []
        : [{ kind: 'trait', trait: 'name', source: by.source, target, from, to, weight: gain.weight }];
    return [by, ...renamed].map((one) => ({ replaced: [loss, gain], by: one }));
  });
}

/** An empty box, such as a table's cell, is not lost for having content now. */
function filledBoxes(differences: Difference[], pairing: Pairing): Correction[] {
  const kindOf = (tree: Tree, index: number, parent?: number): string =>
    `${parent} ${nodeAt(tree, index).tag} ${nodeAt(tree, index).classes}`;
  const filled = groupBy(
    differences.filter(
      ({ kind, target = 0 }) => kind === 'extra' && contains(pairing.target, target, target + 1),
    ),
    ({ target = 0 }) =>
      kindOf(pairing.target, target, sourceOf(pairing, nodeAt(pairing.target, target).parent)),
  );
  const empty = new Set(pairing.lost.flatMap(({ kind, nodes }) => (kind === 'shape' ? nodes : [])));
  return differences.flatMap((loss) => {
    const { kind, source = -1 } = loss;
    const isFilled =
      kind === 'missing' &&
      empty.has(source) &&
      !contains(pairing.source, source, source + 1) &&
      filled.get(kindOf(pairing.source, source, nodeAt(pairing.source, source).parent))?.pop();
    return isFilled ? [{ replaced: [loss] }] : [];
  });
}

/** The full stop after a lost link went with it. */
function trailingMarks(differences: Difference[], { source: tree }: Pairing): Correction[] {
  const losses = differences.filter(({ kind }) => kind === 'missing');
  const lost = new Set(losses.map(({ source }) => source));
  return losses.flatMap((loss) => {
    const { text } = nodeAt(tree, loss.source as number);
    const follows =
      text && /^\s*[.,;:!?]\s*$/.test(text) && lost.has(siblingOf(tree, loss.source as number, -1));
    return follows ? [{ replaced: [loss] }] : [];
  });
}

const pairedElements = (pairing: Pairing): Record<Side, number>[] =>
  pairing.target.nodes.flatMap(({ tag, masked }, target) => {
    const source = sourceOf(pairing, target);
    return source === undefined || tag === TEXT || masked ? [] : [{ source, target }];
  });

/** A placeholder and a dialog's backdrop have no node. A capture that is older than these styles has neither. */
function pseudoColours(
  regions: DifferenceOf<'pixels'>[],
  pairing: Pairing,
  evidence: Evidence,
): Correction[] {
  return pairedElements(pairing).flatMap(({ source, target }) =>
    PSEUDO_PROPERTIES.flatMap((property): Correction[] => {
      const [from, to] = [
        styleAt(pairing.source, source)[property],
        styleAt(pairing.target, target)[property],
      ];
      if (!from || !to || from === to) return [];
      const { box } = nodeAt(pairing.target, target);
      const isBackdrop = property.startsWith('::backdrop');
      const by: StyleDifference = {
        kind: 'style',
        property,
        source,
        target,
        from,
        to,
        weight: isBackdrop ? areaOf(nodeAt(pairing.target, 0).box) : areaOf(box) / 4,
        ...(isFaint(from, to, evidence.tolerance) && { faint: true }),
      };
      return [
        { replaced: regions.filter((region) => encloses(inflate(box, 8), region.box) !== isBackdrop), by },
      ];
    }),
  );
}

/** An icon in the padding may be another picture under the same name, which a change of the text beside it would hide. */
function backgroundIcons(differences: Difference[], pairing: Pairing, evidence: Evidence): Correction[] {
  const repainted = new Set(
    differences.flatMap((one) =>
      one.kind === 'pixels' ||
      (one.kind === 'style' && /^(background|border|opacity|filter|box-shadow)/.test(one.property))
        ? [one.target]
        : [],
    ),
  );
  return pairedElements(pairing).flatMap(({ source, target }): Correction[] => {
    const [before, after] = [styleAt(pairing.source, source), styleAt(pairing.target, target)];
    if (!after['background-image']?.startsWith('url(') || after['background-repeat'] !== 'no-repeat')
      return [];
    const [from, to] = [nodeAt(pairing.source, source).box, nodeAt(pairing.target, target).box];
    const width = parseFloat(valueIn(after, 'padding-left')) - 1;
    const canTell =
      width > 4 &&
      valueIn(before, 'padding-left') === valueIn(after, 'padding-left') &&
      !isChange(from.height - to.height) &&
      /^(0%|[\d.]+px) /.test(after['background-position'] ?? '0% 0%') &&
      // A round corner is smoothed anew wherever it moves.
      !(after['border-radius'] && !isAligned(from, to)) &&
      evidence.shows('source', source) &&
      evidence.shows('target', target) &&
      closest(pairing.target, target, (_, at) => repainted.has(at)) === undefined;
    const box = { ...to, width };
    const change = canTell
      ? evidence.roughChange({ ...from, width }, box, Math.max(evidence.tolerance, 4))
      : 0;
    return change > 0.1
      ? [
          {
            replaced: [],
            by: { kind: 'pixels', source, target, box, faint: false, weight: change * areaOf(box) },
          },
        ]
      : [];
  });
}

/** A space at the start of a text shows only after something that a ::before draws, such as a heading's number. */
function spacesAfterPseudos({ pieces, source, target }: Pairing): Correction[] {
  const drawnBefore = (tree: Tree, index: number): string | undefined => {
    const [pseudo, own] = [tree.nodes[index - 1], nodeAt(tree, index)];
    const isInLine =
      pseudo &&
      isPseudo(pseudo) &&
      pseudo.parent === own.parent &&
      styleAt(tree, index - 1)['display'] === 'inline';
    return isInLine ? /^"(.*\S)"$/.exec(pseudo.value ?? '')?.[1] : undefined;
  };
  return pieces.flatMap((piece): Correction[] => {
    const [before, after] = [nodeAt(source, piece.source), nodeAt(target, piece.target)];
    if (!piece.same || before.text?.startsWith(' ') === after.text?.startsWith(' ')) return [];
    const lead = drawnBefore(source, piece.source);
    if (!lead || lead !== drawnBefore(target, piece.target) || !isResized(before.box, after.box)) return [];
    const [from = '', to = ''] = [before, after].map(({ text }) => `${lead}${text}`.trim());
    return [{ replaced: [], by: textDifference(piece, from, to, areaOf(after.box)) }];
  });
}

/** Released acceptances know none of these, and lost words as a finding of `content`, which they stay. */
const pastTheEnd = (causes: Difference[], { source }: Pairing): Correction[] =>
  causes.flatMap((cause) => {
    if (!('unseen' in cause) || cause.unseen !== 'past-the-end') return [];
    const { unseen: _, ...by } = cause;
    return cause.kind === 'missing' && hasWords(textOf(source, cause.source ?? 0, 200))
      ? []
      : [{ by, replaced: [cause] }];
  });

export function corrections(differences: Difference[], pairing: Pairing, evidence: Evidence): Correction[] {
  const found = [
    ...movedBorders(
      differences.filter((one) => one.kind === 'style'),
      pairing,
    ),
    ...movedElements(differences, pairing),
    ...filledBoxes(differences, pairing),
    ...trailingMarks(differences, pairing),
    ...pseudoColours(
      differences.filter((one) => one.kind === 'pixels'),
      pairing,
      evidence,
    ),
    ...backgroundIcons(differences, pairing, evidence),
    ...spacesAfterPseudos(pairing),
  ];
  const told = new Set(found.flatMap(({ replaced }) => replaced));
  const untold = differences.filter((one) => !told.has(one));
  return [...found, ...pastTheEnd(untold, pairing)];
}
