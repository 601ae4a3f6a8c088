// Finds what two engines lay out differently. Each has its own fonts and controls, so every box differs a little,
// and a line may wrap elsewhere. Only a large difference counts, and in what wraps or holds a control, only with a
// style that differs too.
import type { LayoutBreak, OutlineNode, Tree } from '../../model/index.js';
import {
  areaOf,
  contains,
  FIELD_TAGS,
  INITIAL_VALUES,
  isPseudo,
  nodeAt,
  PICTURE_TAGS,
  styleAt,
  TEXT,
} from '../../model/index.js';
import type { Pairing } from '../pairing/pairing.js';
import { squeeze, type PairingUnit } from '../pairing/units.js';

const WIDTH = { pixels: 40, share: 0.25 };
const HEIGHT = { pixels: 100, share: 0.5 };
const MOVE_PX = 100;
/** Lengths in `em` and `ch` differ this much with the font. */
const LENGTH_SHARE = 0.2;

const LAYOUT_PROPERTIES = [
  'display',
  'position',
  'float',
  'flex-direction',
  'flex-wrap',
  'justify-content',
  'align-items',
  'column-count',
  'order',
  'box-sizing',
  'min-width',
  'max-width',
  'min-height',
  'max-height',
  'transform',
  'white-space',
  'font-size',
  'padding',
  'gap',
];
/** Not every engine tells what was asked for, so these count only where both do. */
const ASKED_PROPERTIES = ['width', 'height', 'grid-template-columns', 'left', 'top'];

const isControl = ({ tag }: OutlineNode): boolean =>
  FIELD_TAGS.has(tag) || /^(button|audio|video|object|embed)$/.test(tag);

const isFar = (a: number, b: number, { pixels, share }: typeof WIDTH): boolean =>
  Math.abs(a - b) > Math.max(pixels, share * Math.max(a, b));

function differs(a: string, b: string): boolean {
  const NUMBER = /-?[\d.]+/g;
  const [these, those] = [a, b].map((value) => (value.match(NUMBER) ?? []).map(Number)) as [
    number[],
    number[],
  ];
  return (
    a.replace(NUMBER, '#') !== b.replace(NUMBER, '#') ||
    these.some((one, index) => isFar(one, those[index] ?? 0, { pixels: 0.5, share: LENGTH_SHARE }))
  );
}

function styleDifference({ source, target }: Pairing, from: number, to: number): LayoutBreak['style'] {
  if (from < 0 || to < 0 || isControl(nodeAt(target, to))) return undefined;
  const [a, b] = [styleAt(source, from), styleAt(target, to)];
  const asked = ASKED_PROPERTIES.filter((property) => property in a && property in b);
  for (const property of [...LAYOUT_PROPERTIES, ...asked]) {
    // A flex item's minimum is `auto` in one engine's words, and 0 in another's.
    const [one = '', other = ''] = [a, b].map((style) =>
      style[property] === 'auto' || !style[property] ? INITIAL_VALUES[property] : style[property],
    );
    if (differs(one, other)) return { property, values: [one, other], isOfParent: false };
  }
  return undefined;
}

function holdersOfControls({ nodes }: Tree): Uint8Array {
  const holds = Uint8Array.from(nodes, (node) => Number(isControl(node)));
  for (let index = nodes.length - 1; index > 0; index--)
    if (holds[index]) holds[nodes[index]?.parent ?? 0] = 1;
  return holds;
}

/** Where it stands depends on how wide the things before it are. */
function flows(tree: Tree, index: number): boolean {
  const [own, around] = [styleAt(tree, index), styleAt(tree, nodeAt(tree, index).parent)];
  return (
    /^(inline|ruby|table-)/.test(own['display'] ?? '') ||
    own['float'] !== undefined ||
    around['display'] === 'inline' ||
    around['flex-wrap'] !== undefined ||
    around['column-count'] !== undefined
  );
}

const hasBox = (tree: Tree, index: number): boolean => {
  const node = nodeAt(tree, index);
  const isInline = styleAt(tree, index)['display'] === 'inline' && !PICTURE_TAGS.has(node.tag);
  return (
    node.tag !== TEXT &&
    !isPseudo(node) &&
    !node.hiddenBy &&
    !node.masked &&
    !isInline &&
    areaOf(node.box) > 0
  );
};

/** `above` are the paired nodes that it is measured from: its parents, or the siblings before it. */
function measure(
  { source, target }: Pairing,
  [from, to]: [number, number],
  above?: [number, number],
): Pick<LayoutBreak, 'kind' | 'pixels'> | undefined {
  const [a, b] = [nodeAt(source, from).box, nodeAt(target, to).box];
  if (isFar(a.width, b.width, WIDTH)) return { kind: 'width', pixels: [a.width, b.width] };
  const across = [0, 0.5, 1].map((at) => Math.abs(a.x + at * a.width - b.x - at * b.width));
  if (Math.min(...across) > MOVE_PX) return { kind: 'across', pixels: [a.x, b.x] };
  if (above) {
    const [overA, overB] = [nodeAt(source, above[0]).box, nodeAt(target, above[1]).box];
    const down = [0, 1].map((at) =>
      Math.abs(a.y - overA.y - at * overA.height - (b.y - overB.y - at * overB.height)),
    );
    if (Math.min(...down) > MOVE_PX) return { kind: 'down', pixels: [a.y, b.y] };
  }
  return isFar(a.height, b.height, HEIGHT) ? { kind: 'height', pixels: [a.height, b.height] } : undefined;
}

function misplaced(pairing: Pairing): LayoutBreak[] {
  const { source, target, toSource } = pairing;
  const holdsControl = holdersOfControls(target);
  const lastChild = new Map<number, [number, number]>();
  const moved: LayoutBreak[] = [];
  const grown: LayoutBreak[] = [];
  // What is inside a box that is elsewhere is elsewhere too.
  for (let to = 0; to < target.nodes.length; to++) {
    const from = toSource[to] ?? -1;
    if (from < 0 || !hasBox(target, to) || !hasBox(source, from)) continue;
    const parents: [number, number] = [nodeAt(source, from).parent, nodeAt(target, to).parent];
    const measured = measure(
      pairing,
      [from, to],
      lastChild.get(parents[1]) ?? (Math.min(...parents) < 0 ? undefined : parents),
    );
    if (!/absolute|fixed/.test(styleAt(target, to)['position'] ?? '')) lastChild.set(parents[1], [from, to]);
    if (!measured) continue;
    const ofParent = styleDifference(pairing, ...parents);
    const style = styleDifference(pairing, from, to) ?? (ofParent && { ...ofParent, isOfParent: true });
    const weight = Math.max(areaOf(nodeAt(source, from).box), areaOf(nodeAt(target, to).box));
    const isExcused =
      measured.kind === 'width' || measured.kind === 'height' ? holdsControl[to] : flows(target, to);
    if (style || !isExcused)
      (measured.kind === 'height' ? grown : moved).push({ ...measured, nodes: [from, to], style, weight });
    if (measured.kind !== 'height' && (style || !isExcused || flows(target, to)))
      to = (target.ends[to] ?? to + 1) - 1;
  }
  // A box grows with what is in it.
  const all = [...moved, ...grown];
  const holdsAnother = (outer: LayoutBreak): boolean =>
    all.some((inner) => inner !== outer && contains(target, outer.nodes[1] ?? 0, inner.nodes[1] ?? 0));
  return [...moved, ...grown.filter((one) => !holdsAnother(one))];
}

/** Content that one engine has in its page and hides. What it lacks altogether may only be the server's whim. */
function hiddenIn(other: Tree, units: PairingUnit[], side: 0 | 1): LayoutBreak[] {
  const hidden = other.nodes.filter(({ hiddenBy }) => hiddenBy);
  const words = hidden.map(({ value = '' }) => squeeze(value)).join('\n');
  const urls = new Set(hidden.map(({ url }) => url).filter(Boolean));
  return units
    .filter(({ kind, text, key }) =>
      kind === 'text'
        ? words.includes(squeeze(text).slice(0, 40))
        : kind === 'picture' && urls.has(key.split(' ')[1]),
    )
    .map(({ nodes: [node], box }) => ({
      kind: 'presence',
      nodes: side === 0 ? [node, undefined] : [undefined, node],
      weight: areaOf(box),
    }));
}

export function findLayoutBreaks(pairing: Pairing): LayoutBreak[] {
  const { source, target, lost, gained } = pairing;
  const absent = [...hiddenIn(target, lost, 0), ...hiddenIn(source, gained, 1)];
  // What is gone moves its neighbours.
  const others = misplaced(pairing).filter(({ style }) => style || absent.length === 0);
  return [...absent, ...others].sort(
    (a, b) => Number(b.style !== undefined) - Number(a.style !== undefined) || b.weight - a.weight,
  );
}
