// Words the visual differences that are no style: things added, moved, resized or drawn otherwise.
import type { Box, Comparison, Difference, Fact, Pair } from '../../model/index.js';
import { fileOf, nameOf, PICTURE_TAGS } from '../../model/index.js';
import { listSome } from '../../text/text.js';
import { urlSubject } from '../network.js';
import { refOf, withVariation } from '../shared/differences.js';
import { nameWithWords } from '../shared/loss.js';
import { readable } from './style-value.js';

const sizeOf = (box: Box | undefined): string =>
  `${Math.round(box?.width ?? 0)}×${Math.round(box?.height ?? 0)}px`;

const travel = (pixels: number, back: string, forth: string): string[] =>
  pixels === 0 ? [] : [`${Math.abs(pixels)}px ${pixels < 0 ? back : forth}`];

type Wording = Pick<Fact, 'rule' | 'message' | 'subject' | 'family'> & { cause?: string };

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

function wordingOf(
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
  if (rare.length > 0)
    return { rule: 'visual/style', cause: rare.join(), message: `${name}: ${listSome(rare)}` };
  switch (difference.kind) {
    case 'extra':
      return difference.unseen
        ? undefined
        : {
            rule: 'visual/extra',
            message: `${nameWithWords(comparison.target, difference.target ?? 0, name)} is new`,
          };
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

export function elementFacts(pair: Pair, comparison: Comparison): Fact[] {
  return comparison.differences.flatMap((difference): Fact[] => {
    if (/^(style|text|missing|role|trait)$/.test(difference.kind)) return [];
    const ref = refOf(comparison, difference);
    const wording = wordingOf(difference, ref.name, pair, comparison);
    const element =
      difference.kind === 'pixels' ? { ...ref, source: difference.box, target: difference.box } : ref;
    if (!wording) return [];
    const fact: Fact = {
      ...wording,
      cause: wording.cause ?? wording.message,
      elements: [element],
      weight: difference.weight,
      scope:
        difference.looks && /^visual\/(image|pixels)$/.test(wording.rule)
          ? { pictures: [difference.looks.target] }
          : undefined,
    };
    return [withVariation(fact, difference.variesOn)];
  });
}
