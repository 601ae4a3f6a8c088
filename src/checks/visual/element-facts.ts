// Words the visual differences that are no style: things added, moved, resized or drawn otherwise.
import type { Box, Comparison, Difference, Fact, Pair, WiderChange } from '../../model/index.js';
import { fileOf, nameOf, nodeAt, PICTURE_TAGS } from '../../model/index.js';
import { listSome } from '../../text/text.js';
import { urlSubject } from '../network.js';
import { refOf, withVariation } from '../shared/differences.js';
import { nameWithWords, wordsIn } from '../shared/loss.js';
import { readable } from './style-value.js';

const sizeOf = (box: Box | undefined): string =>
  `${Math.round(box?.width ?? 0)}×${Math.round(box?.height ?? 0)}px`;

const travel = (pixels: number, back: string, forth: string): string[] =>
  pixels === 0 ? [] : [`${Math.abs(pixels)}px ${pixels < 0 ? back : forth}`];

type Wording = Pick<Fact, 'rule' | 'message' | 'subject' | 'family' | 'format1' | 'partOf'> & {
  cause?: string;
};

function rareChanges({ reference, target }: Pair, difference: Difference): string[] {
  const [before, after] = [
    reference?.rareStyles?.[difference.source ?? -1],
    target.rareStyles?.[difference.target ?? -1],
  ];
  if (!before || !after) return [];
  return Object.keys({ ...before, ...after })
    .filter((property) => before[property] !== after[property])
    .map(
      (property) =>
        `${property} ${readable(before[property] ?? 'inherit')} → ${readable(after[property] ?? 'inherit')}`,
    );
}

/** A page that declares no colour scheme is drawn in the light one. */
const SAME_SCHEME = /^color-scheme (normal → light|light → normal)$/;

function withRareStyles(
  difference: Difference,
  name: string,
  pair: Pair,
  comparison: Comparison,
): Wording | undefined {
  const [before, after] = [
    comparison.source.nodes[difference.source ?? -1],
    comparison.target.nodes[difference.target ?? -1],
  ];
  const rare =
    /^(pixels|picture)$/.test(difference.kind) && before?.url === after?.url
      ? rareChanges(pair, difference)
      : [];
  const plain = wordingOf(difference, name, comparison);
  if (rare.length === 0) return plain;
  const styled: Wording = { rule: 'visual/style', cause: rare.join(), message: `${name}: ${listSome(rare)}` };
  return plain && rare.every((change) => SAME_SCHEME.test(change))
    ? { ...plain, family: undefined, format1: styled }
    : styled;
}

function extraWording(index: number, name: string, { source, target }: Comparison): Wording {
  const { tag, classes } = nodeAt(target, index);
  const [named, words] = [nameWithWords(target, index, name), wordsIn(target, index)];
  const message = `${named} is new`;
  const { hiddenBy } =
    source.nodes.find(
      (node) => node.hiddenBy && node.value === words && node.tag === tag && node.classes === classes,
    ) ?? {};
  return {
    rule: 'visual/extra',
    message,
    ...(words && { partOf: [{ key: `new ${tag} ${words}` }] }),
    ...(words &&
      hiddenBy && {
        cause: message,
        format1: { message },
        message: `${named} is new: it was hidden by ${hiddenBy}`,
      }),
  };
}

function wordingOf(difference: Difference, name: string, comparison: Comparison): Wording | undefined {
  const [before, after] = [
    comparison.source.nodes[difference.source ?? -1],
    comparison.target.nodes[difference.target ?? -1],
  ];
  switch (difference.kind) {
    case 'extra':
      return difference.unseen ? undefined : extraWording(difference.target ?? 0, name, comparison);
    case 'reordered': {
      const place =
        difference.after === undefined ? 'first' : `after ${nameOf(comparison.target, difference.after)}`;
      return { rule: 'visual/layout-shift', message: `${name} moved in the order: it now comes ${place}` };
    }
    case 'picture': {
      if (difference.how === 'broken')
        return {
          rule: 'visual/image',
          message: `${name} does not load`,
          subject: urlSubject(after?.url ?? ''),
        };
      const [was, is] = [before, after].map((node) =>
        node?.url && !/^(data|blob):/.test(node.url) ? fileOf(node.url) : undefined,
      );
      return {
        rule: 'visual/image',
        message: `${name} shows another picture${was && was !== is ? `: it was ${was}` : ''}`,
        family: { cause: '', lead: 'Another picture is shown by', isListed: true },
      };
    }
    case 'size':
      return { rule: 'visual/size', message: `${name}: size ${sizeOf(before?.box)} → ${sizeOf(after?.box)}` };
    case 'font': {
      const family = comparison.target.styles[after?.style ?? -1]?.['font-family'] ?? '';
      const message = `${name} is drawn in another font, though its font-family is still ${family}: a web font changed or did not load`;
      return { rule: 'visual/font', cause: family, message, subject: 'fonts' };
    }
    case 'shift': {
      const way = [
        ...travel(difference.downPx, 'up', 'down'),
        ...travel(difference.acrossPx, 'left', 'right'),
      ].join(' and ');
      return {
        rule: 'visual/layout-shift',
        message: `${name} moved ${way}, with no style of its own changed: look at what stands before it`,
      };
    }
    case 'pixels': {
      if (difference.faint)
        return {
          rule: 'visual/font-rendering',
          cause: '',
          message: `Edges of letters or shapes are smoothed differently, as on ${name}`,
        };
      const ground = /url\("(?!data:)(.*?)"\)/.exec(
        comparison.target.styles[after?.style ?? -1]?.['background-image'] ?? '',
      )?.[1];
      if (ground && after?.text === undefined)
        return {
          rule: 'visual/image',
          message: `${name}: its background ${fileOf(ground)} shows another picture`,
          subject: urlSubject(ground),
        };
      const rule = PICTURE_TAGS.has(after?.tag ?? '') ? 'visual/image' : 'visual/pixels';
      const message = `${name} looks different in an area of ${sizeOf(difference.box)}, though its text and the styles that uiv reads are the same`;
      const family = {
        cause: 'unexplained',
        lead: 'With the same text and styles, these look different:',
        isListed: true as const,
      };
      return { rule, cause: name, message, subject: `looks ${difference.target}`, family };
    }
    default:
      return undefined;
  }
}

/** `partsOf` gives the rebuilt part that holds a difference. */
export function elementFacts(
  pair: Pair,
  comparison: Comparison,
  partsOf: (difference: Difference) => WiderChange[] = () => [],
): Fact[] {
  return comparison.differences.flatMap((difference): Fact[] => {
    if (/^(style|text|missing|role|trait)$/.test(difference.kind)) return [];
    const ref = refOf(comparison, difference);
    const wording = withRareStyles(difference, ref.name, pair, comparison);
    const element =
      difference.kind === 'pixels' ? { ...ref, source: difference.box, target: difference.box } : ref;
    if (!wording) return [];
    const fact: Fact = {
      ...wording,
      cause: wording.cause ?? wording.message,
      elements: [element],
      weight: difference.weight,
      partOf: [...(wording.partOf ?? []), ...(difference.kind === 'picture' ? [] : partsOf(difference))],
      scope:
        difference.looks && /^visual\/(image|pixels)$/.test(wording.rule)
          ? { pictures: [difference.looks.target] }
          : undefined,
    };
    return [withVariation(fact, difference.variesOn)];
  });
}
