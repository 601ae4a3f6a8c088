// Says which change a changed style is part of. Its names hold values alone: no page, rule, line or class.
import type {
  Comparison,
  Rgb,
  RuleId,
  Style,
  StyleSource,
  Tree,
  StyleDifference,
} from '../../model/index.js';
import {
  childrenOf,
  closest,
  COLOUR,
  DECLARED,
  fontRatio,
  nodeAt,
  oppositeSide,
  paintedOver,
  scalesBy,
  siblingOf,
  type Side,
  SIDES,
  styleAt,
  treeOf,
  valueIn,
  WHITE,
} from '../../model/index.js';
import { groupBy } from '../../util/group-by.js';
import { shortHash } from '../../util/hash.js';
import { memoize, memoizePair } from '../../util/memoize.js';
import { ofKind } from '../shared/differences.js';
import { inHex } from './style-value.js';

export interface TracedStyle {
  changed: StyleDifference;
  /** Absent where the browser was not asked, or cannot tell. */
  before?: StyleSource;
  after?: StyleSource;
}

export interface Identity {
  /** The change by its values, and then by what they derive from. */
  names: [string, ...string[]];
  /** Equal for styles that the same edit changed. They hold selectors, so they last for one run only. */
  links: string[];
}

const MAX_VALUE_LENGTH = 160;
const SIDE = /^(margin|padding|border)-(top|right|bottom|left)$/;
const LENGTH = /-?(?<![\d.])[\d.]+(?=px)/g;

const round = (value: number): string => String(Number(value.toFixed(2)));

/** Engines differ in the last digits, and next/font puts a hash into a family's name. */
const exact = memoize((value): string => {
  const text = inHex(value)
    .replace(LENGTH, (length) => round(Number(length)))
    .replace(/(?<=__\w{1,60})_[\da-f]{6}\b/g, '');
  if (text.length <= MAX_VALUE_LENGTH) return text;
  return `${text.slice(0, 40)}… ${shortHash(text)}`;
});

const nameFor = (what: string, from: string, to: string): string => `${what} ${exact(from)} → ${exact(to)}`;

const withoutColours = memoize((value): string => value.replace(COLOUR, ''));

/** The two colours, where nothing else differs between the values. */
export function colourChange({ from, to }: StyleDifference): [string, string] | undefined {
  if (withoutColours(from) !== withoutColours(to)) return undefined;
  const after = to.match(COLOUR) ?? [];
  const pairs = (from.match(COLOUR) ?? [])
    .map((colour, at): [string, string] => [colour, after[at] ?? ''])
    .filter(([was, is]) => was !== is);
  return pairs.every((pair) => pair.join() === pairs[0]?.join()) ? pairs[0] : undefined;
}

function colourNames(
  [from, to]: [string, string],
  property: string,
  before: Style,
  after: Style,
): Identity['names'] {
  const names: Identity['names'] = [nameFor('colour', from, to)];
  const [was, is] = [from, to].map((colour) => /^rgba\((.*), ([\d.]+)\)$/.exec(colour));
  if (was && is && was[2] === is[2]) names.push(nameFor('colour', `rgb(${was[1]})`, `rgb(${is[1]})`));
  // A border that takes its colour from the text has another on each element.
  const [followed, follows] = [from === before['color'], to === after['color']];
  if (/^(border|outline|fill|stroke)/.test(property) && followed !== follows)
    names.push(nameFor('colour', followed ? 'currentcolor' : from, follows ? 'currentcolor' : to));
  return names;
}

/** Which sides have an effect depends on the page, so all that changed with this one are read from the styles. */
function valuesOf(
  { property, from, to }: StyleDifference,
  before: Style,
  after: Style,
): [what: string, from: string, to: string] {
  const [, box] = SIDE.exec(property) ?? [];
  if (!box) return [property, from, to];
  if (box === 'border') return [box, from, to];
  const sides = SIDES.map((side) => ({
    side,
    was: valueIn(before, `${box}-${side}`),
    is: valueIn(after, `${box}-${side}`),
  })).filter(({ was, is }) =>
    box === 'margin' ? was === from && is === to : was !== is && !scalesBy(was, is, fontRatio(before, after)),
  );
  if (sides.length === 0) return [property, from, to];
  const isUniform = sides.every(({ was, is }) => was === from && is === to);
  if (isUniform && box === 'padding') return [box, from, to];
  const what = `${box}-${sides.map(({ side }) => side).join('-')}`;
  return isUniform
    ? [what, from, to]
    : [what, sides.map(({ was }) => was).join(' '), sides.map(({ is }) => is).join(' ')];
}

/** The first and the last of a list have the same radius on two corners only. */
function cornerName({ property, from, to }: StyleDifference): string[] {
  if (property !== 'border-radius' || !from.includes(' ')) return [];
  const [was = [], is = []] = [from, to].map((value) => value.split(' '));
  const names = new Set(
    was.flatMap((radius, at) => (radius === is[at] ? [] : nameFor(property, radius, is[at] ?? ''))),
  );
  return was.length === is.length && names.size === 1 ? [...names] : [];
}

function isRelative(property: string, source: StyleSource | undefined): boolean | undefined {
  if (!source) return undefined;
  if (/\d(em|ch|ex)\b/.test(source.declaration)) return true;
  if (property === 'line-height') return /(^line-height: |\/ ?)[\d.]+%?( |$)/.test(source.declaration);
  return property === 'font-size' && /^font-size: ([\d.]+%|smaller|larger)/.test(source.declaration);
}

/** The values in `em`, on the sides where they were written so. */
function relativeName(
  { changed, before, after }: TracedStyle,
  [what, from, to]: string[],
  comparison: Comparison,
): string[] {
  const { property } = changed;
  const [was, is] = [isRelative(property, before), isRelative(property, after)];
  const guess = was ?? is ?? /^(line-height|letter-spacing)$/.test(property);
  const inEm = (side: Side, value = '', isInEm = guess): string => {
    const index = changed[side];
    const base = property === 'font-size' ? comparison[side].nodes[index ?? -1]?.parent : index;
    const fontPx = parseFloat(styleAt(comparison[side], base)['font-size'] ?? '');
    return isInEm && fontPx
      ? value.replace(LENGTH, (px) => round(Number(px) / fontPx)).replaceAll('px', 'em')
      : value;
  };
  const [a, b] = [inEm('source', from, was), inEm('target', to, is)];
  return a === from && b === to ? [] : [nameFor(what ?? property, a, b)];
}

/** The custom property that changed under a declaration that did not. */
function variableName({ before, after }: TracedStyle): string[] {
  if (!before || before.declaration !== after?.declaration) return [];
  const [old, now] = [before, after].map(
    ({ variables = [] }) =>
      new Map(variables.map(({ declaration }) => declaration.split(/: (.*)/s, 2) as [string, string])),
  );
  const changed = [...(now ?? [])].filter(([name, value]) => old?.has(name) && old.get(name) !== value);
  const [[name, value] = []] = changed;
  return name && value && changed.length === 1 ? [nameFor(name, old?.get(name) ?? '', value)] : [];
}

/** The change of font size, above it or at the root, that a length in `em` or `rem` follows. */
function fontSizeName(
  { changed, before, after }: TracedStyle,
  fontSizes: Map<number, StyleDifference>,
  { target }: Comparison,
): string[] {
  if (fontSizes.size === 0 || (before && after && before.declaration !== after.declaration)) return [];
  const isOther = (at: number): boolean => fontSizes.has(at) && fontSizes.get(at) !== changed;
  const candidates = [0, closest(target, changed.target ?? -1, (_, at) => isOther(at)) ?? 0].filter(isOther);
  const cause = candidates
    .map((at) => fontSizes.get(at) as StyleDifference)
    .find(({ from, to }) => scalesBy(changed.from, changed.to, parseFloat(to) / parseFloat(from)));
  return cause ? [nameFor('font-size', cause.from, cause.to)] : [];
}

/** The same declaration gave way to the same other one, as when a reset takes each element's own default margin. */
function declarationLink({ changed, before, after }: TracedStyle): string[] {
  if (!before || !after || before.declaration === after.declaration) return [];
  const written = [before, after]
    .map(({ rule, declaration }) => rule && `${rule} { ${declaration} }`)
    .join(' → ');
  return written === ' → ' || written.includes('var(')
    ? []
    : [`${DECLARED} ${changed.property.replace(SIDE, '$1')} ${written}`];
}

/** A ::before and an ::after that went together, or came together, drew one thing. */
function pseudoLink({ source, target, property }: StyleDifference, comparison: Comparison): string[] {
  if (property !== 'content' || (source !== undefined && target !== undefined)) return [];
  const { nodes } = target === undefined ? comparison.source : comparison.target;
  const { tag, classes } = nodes[nodes[target ?? source ?? -1]?.parent ?? -1] ?? {};
  return classes ? [`${target === undefined ? 'lost' : 'new'} pseudo-elements of ${tag} ${classes}`] : [];
}

/** Like elements are moved to other places in each of their states, as a field's label is when it is empty and when filled. */
function transformLink({ property, target }: StyleDifference, { target: { nodes } }: Comparison): string[] {
  const { tag, classes } = nodes[target ?? -1] ?? {};
  return property === 'transform' && classes
    ? [`transform of ${tag} ${classes.split(' ', 2).join(' ')}`]
    : [];
}

/** A link that became a button has all of a button's default styles. */
function tagLink({ changed, before, after }: TracedStyle, { source, target }: Comparison): string[] {
  const [was, is] = [source.nodes[changed.source ?? -1]?.tag, target.nodes[changed.target ?? -1]?.tag];
  return was && is && was !== is && (before?.rule === '' || after?.rule === '') ? [`<${was}> → <${is}>`] : [];
}

/** A new way of laying out, a sprite at another size and another underline take these along. */
const GOES_WITH: Record<string, string> = {
  float: 'display',
  gap: 'display',
  'background-position': 'background-size',
  'text-underline-offset': 'text-decoration-thickness',
};

const growthOf = ({ from, to }: StyleDifference): number => parseFloat(to) - parseFloat(from);

const spaceGrowthOf = ({ from, to }: StyleDifference): number =>
  (parseFloat(to) || 0) - (parseFloat(from) || 0);

const alphaOf = (colour: string): number => Number(/rgba\(.*, ([\d.]+)\)/.exec(colour)?.[1] ?? 1);

/** The sibling that lies on that side. */
function neighbourOf(tree: Tree, index: number, side: string): number | undefined {
  const sibling = siblingOf(tree, index, /left|top/.test(side) ? -1 : 1);
  if (sibling === undefined || /top|bottom/.test(side)) return sibling;
  const [own, other] = [nodeAt(tree, index).box, nodeAt(tree, sibling).box];
  // What is inline may have been wrapped onto the next line.
  const isInline = styleAt(tree, index)['display']?.startsWith('inline');
  return isInline || (own.y < other.y + other.height && other.y < own.y + own.height) ? sibling : undefined;
}

/** The changes that go with this one: space that its parent or neighbour gave up or took over, a square's other side, and a line's box. */
function companions(
  changed: StyleDifference,
  byNode: Map<number | undefined, StyleDifference[]>,
  tree: Tree,
): StyleDifference[] {
  const { property, target, from, to } = changed;
  if (target === undefined) return [];
  const own = byNode.get(target) ?? [];
  const wrapper = nodeAt(tree, target).parent;
  // A new element around it hands its line height down.
  if (property === 'line-height' && childrenOf(tree, wrapper).length === 1) {
    const ofWrapper = (byNode.get(wrapper) ?? []).filter(({ source }) => source === undefined);
    if (ofWrapper.length > 0) return ofWrapper;
  }
  const equalIn = (node: number | undefined, other: string): StyleDifference[] =>
    (byNode.get(node ?? -1) ?? []).filter(
      (one) => one.property === other && one.from === from && one.to === to,
    );
  if (property === 'width') return equalIn(target, 'height');
  if (property === 'height')
    return [target, tree.nodes[target]?.parent].flatMap((node) => equalIn(node, 'line-height'));
  if (property === 'opacity')
    return own.filter((one) => (alphaOf(one.to) - alphaOf(one.from)) * growthOf(changed) < 0);
  if (property in GOES_WITH) return own.filter((one) => one.property === GOES_WITH[property]);
  const [, side] = /^(?:margin|padding)-(\w+)$/.exec(property) ?? [];
  if (!side) return [];
  const offsets = (node: number | undefined, edge = side): StyleDifference[] =>
    (byNode.get(node ?? -1) ?? []).filter(
      (one) =>
        [`margin-${edge}`, `padding-${edge}`].includes(one.property) && growthOf(one) * growthOf(changed) < 0,
    );
  const neighbour = neighbourOf(tree, target, side);
  const parent = tree.nodes[target]?.parent ?? -1;
  const isInLine =
    styleAt(tree, target)['display']?.startsWith('inline') && childrenOf(tree, parent).length > 1;
  return [
    ...(isInLine ? [] : offsets(parent)),
    ...(byNode.get(parent) ?? []).filter(
      (one) =>
        one.property === 'gap' && property.startsWith('margin') && spaceGrowthOf(one) * growthOf(changed) < 0,
    ),
    // Two edits may by chance take from one and give to the other, but hardly about as much.
    ...offsets(neighbour, oppositeSide(side)).filter(
      (one) => Math.abs(growthOf(one) + growthOf(changed)) <= Math.abs(growthOf(changed)) / 4,
    ),
  ];
}

/** What a change is called by its values alone. A colour has no `values`. */
interface OwnNames {
  names: Identity['names'];
  values?: string[];
}

export function identifier(comparison: Comparison): (traced: TracedStyle) => Identity {
  const changes = ofKind(comparison, 'style');
  const fontSizes = new Map(
    changes.filter(({ property }) => property === 'font-size').map((one) => [one.target ?? -1, one]),
  );
  const byNode = groupBy(changes, ({ target }) => target);
  const tree = treeOf(comparison.target);
  const stylesOf = ({ source, target }: StyleDifference): [Style, Style] => [
    styleAt(comparison.source, source),
    styleAt(tree, target),
  ];
  /** Equal for the rows of a long table. */
  const ownNamesOf = memoizePair((_before: Style, _after: Style) => new Map<string, OwnNames>());

  function ownNames(changed: StyleDifference): OwnNames {
    const [before, after] = stylesOf(changed);
    const colours = colourChange(changed);
    if (colours) return { names: colourNames(colours, changed.property, before, after) };
    const values = valuesOf(changed, before, after);
    return { names: [nameFor(...values), ...cornerName(changed)], values };
  }

  function ownNamesOnce(changed: StyleDifference): OwnNames {
    const known = ownNamesOf(...stylesOf(changed));
    const key = `${changed.property} ${changed.from} ${changed.to}`;
    const own = known.get(key) ?? ownNames(changed);
    known.set(key, own);
    return own;
  }

  function identify(traced: TracedStyle): Identity {
    const { changed } = traced;
    const { names, values } = ownNamesOnce(changed);
    if (!values) return { names, links: [] };
    return {
      names: [
        ...names,
        ...relativeName(traced, values, comparison),
        ...variableName(traced),
        ...fontSizeName(traced, fontSizes, comparison),
      ],
      links: [
        ...declarationLink(traced),
        ...tagLink(traced, comparison),
        ...transformLink(changed, comparison),
        ...pseudoLink(changed, comparison),
        ...companions(changed, byNode, tree).map((one) => ownNamesOnce(one).names[0]),
      ],
    };
  }
  // The rows of a long table share a few identities, which would take more memory than the page.
  const known = new Map<string, Identity>();
  return (traced) => {
    const identity = identify(traced);
    const key = `${identity.names.join('\n')}\n\n${identity.links.join('\n')}`;
    if (!known.has(key)) known.set(key, identity);
    return known.get(key) as Identity;
  };
}

/** The first that any of a fact's properties fits gives its rule. */
const RULES: [RegExp, RuleId][] = [
  [/^background-image$/, 'visual/image'],
  [
    /^(margin|padding|flex|grid|align|justify)|^(gap|order|display|position|float|top|right|bottom|left|transform|translate|text-align|vertical-align)$/,
    'visual/layout-shift',
  ],
  [/(width|(?<!line-)height|aspect-ratio)$/, 'visual/size'],
  [/^[\w-]*color$|^(fill|stroke)$/, 'visual/colour'],
];

export const ruleOfStyles = (changes: StyleDifference[]): RuleId =>
  RULES.find(([pattern]) => changes.some(({ property }) => pattern.test(property)))?.[1] ?? 'visual/style';

/** What a style is a measure of. Measures of one thing that always change on the same elements are one change. */
export function measureOf(changed: StyleDifference): string[] {
  const { property } = changed;
  if (colourChange(changed)) return [];
  if (property === 'line-height') return ['box', 'type'];
  if (property === 'font-size') return ['type'];
  if (/^background-(size|position|repeat)$/.test(property)) return ['box', 'background'];
  if (property === 'background-image') return ['background'];
  if (/^text-(decoration|underline)/.test(property)) return ['underline'];
  const isOfBox = ['visual/layout-shift', 'visual/size'].includes(ruleOfStyles([changed]));
  return isOfBox || property === 'box-sizing' || SIDE.test(property) ? ['box'] : [];
}

/** From this distance in a channel on, a colour is plainly another. */
const PLAIN_DISTANCE = 40;
const BLACK: Rgb = [0, 0, 0];
const TRANSPARENT = 'rgba(0, 0, 0, 0)';

/** From 0 to 1. A shade that can hardly be told from the old one counts for little, however large its area. */
export function visibilityOf(changed: StyleDifference): number {
  // Its weight takes a gap that was none to be wide.
  if (changed.property === 'gap' && Number.isNaN(growthOf(changed)))
    return Math.min(1, Math.abs(spaceGrowthOf(changed)) / 100) || 1;
  const colours = colourChange(changed);
  if (!colours) return 1;
  // A translucent white is no other on white.
  const distances = [WHITE, BLACK].flatMap((ground) => {
    const [from, to] = colours.map((colour) => paintedOver(colour, ground)) as [Rgb, Rgb];
    return colours.includes(TRANSPARENT) && ground === BLACK
      ? []
      : from.map((channel, at) => Math.abs(channel - (to[at] ?? 0)));
  });
  return Math.min(1, Math.max(...distances) / PLAIN_DISTANCE);
}
