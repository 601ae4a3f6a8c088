// Words changed styles: one fact for each CSS rule, or else for each property with its two values.
import type { Comparison, DifferenceOf, Fact, Pair, RuleId } from '../../model/index.js';
import { listSome, truncate } from '../../text/text.js';
import { format1Urls } from '../../url/format-1-identity.js';
import { groupBy } from '../../util/group-by.js';
import { ofKind, refOf, withVariation } from '../shared/differences.js';
import { joinEdits, originOf, type StyleOrigin, styleSourceOf } from './style-origin.js';
import { readable } from './style-value.js';

type StyleChange = DifferenceOf<'style'>;

const MAX_PROPERTIES = 3;

/** The first that any of a fact's properties fits gives its rule. */
const RULES: [RegExp, RuleId][] = [
  [/^background-image$/, 'visual/image'],
  [
    /^(margin|padding|flex|grid|align|justify)|^(gap|order|display|position|float|top|right|bottom|left|transform|translate|text-align|vertical-align)$/,
    'visual/layout-shift',
  ],
  [/(width|(?<!line-)height|aspect-ratio)$/, 'visual/size'],
  [/color$|^(fill|stroke)$/, 'visual/colour'],
];

/** Sides that changed alike are said as their shorthand. */
function describe(changes: StyleChange[]): string[] {
  const families = groupBy(
    changes,
    ({ property, from, to }) =>
      `${property.replace(/^(margin|padding|border)-(top|right|bottom|left)$/, '$1')} ${from} ${to}`,
  );
  return [...families.values()].map((same) => {
    const [{ property, from, to }] = same;
    const names = [...new Set(same.map((change) => change.property))];
    const name = names.length === 4 ? property.replace(/-\w+$/, '') : listSome(names);
    return `${name} ${readable(from)} → ${readable(to)}`;
  });
}

const plainCause = ({ property, from, to }: StyleChange): string =>
  `${property.replace(/^(padding|border)-(top|right|bottom|left)$/, '$1')} ${from} ${to}`;

function factOf(
  comparison: Comparison,
  changes: [StyleChange, ...StyleChange[]],
  cause: string,
  origin: StyleOrigin | undefined,
): Fact {
  const elements = [...groupBy(changes, ({ source, target }) => `${source} ${target}`).values()];
  const [own = changes] = elements;
  const [first] = own;
  const refs = elements.map(([change]) => refOf(comparison, change));
  const said = [
    ...new Set([
      ...describe(own),
      ...describe(changes.filter(({ property }) => !own.some((change) => change.property === property))),
    ]),
  ];
  const what = `${said.slice(0, MAX_PROPERTIES).join(', ')}${said.length > MAX_PROPERTIES ? ` and ${said.length - MAX_PROPERTIES} more` : ''}`;
  const movedPx = elements.length === 1 ? own.find((change) => change.movedBelowPx)?.movedBelowPx : undefined;
  const effect = movedPx ? `; content below moved ${Math.abs(movedPx)}px${movedPx < 0 ? ' up' : ''}` : '';
  const where = origin ? ` (${origin.text})` : '';
  const lead = `${refs[0]?.name}${refs.length > 1 ? ` and ${refs.length - 1} more` : ''}: ${what}${effect}`;
  const message = `${truncate(lead, 300 - where.length)}${where}`;
  const fact: Fact = {
    rule:
      RULES.find(([pattern]) => changes.some(({ property }) => pattern.test(property)))?.[1] ??
      'visual/style',
    cause,
    severity: changes.every(({ faint }) => faint) ? 'info' : undefined,
    message,
    format1: { cause: format1Urls(cause), message: format1Urls(message) },
    traced: origin && { message, plainCauses: [...new Set(changes.map(plainCause))] },
    count: refs.length,
    elements: refs.slice(0, 5),
    weight: changes.reduce((sum, { weight }) => sum + weight, 0),
    certain: origin?.isEdit,
    lostStyle: origin?.isLost && lead,
    details: {
      property: first.property,
      from: readable(first.from),
      to: readable(first.to),
      ...(origin && { cssRule: origin.rule }),
      ...(origin?.location && { location: origin.location }),
      ...(said.length > MAX_PROPERTIES && { list: said.slice(0, 40).join('\n') }),
    },
  };
  const variesOn = changes.every((change) => change.variesOn) ? first.variesOn : undefined;
  return withVariation(fact, variesOn, `${refs[0]?.selector} ${first.property}`);
}

export function styleFacts({ target, reference }: Pair, comparison: Comparison): Fact[] {
  const changes = ofKind(comparison, 'style');
  const origins = joinEdits(
    changes.map((change) =>
      originOf(
        styleSourceOf(reference, comparison.source, change.source, change.property),
        styleSourceOf(target, comparison.target, change.target, change.property),
      ),
    ),
  );
  const traced = changes.map((change, index) => {
    const origin = origins[index];
    return { change, origin, cause: origin?.key ?? plainCause(change) };
  });
  return [...groupBy(traced, ({ cause }) => cause)].map(([cause, same]) =>
    factOf(comparison, same.map(({ change }) => change) as [StyleChange], cause, same[0].origin),
  );
}
