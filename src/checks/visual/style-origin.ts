// Tells which CSS rule's change is behind a changed style.
import {
  asAuthored,
  type Capture,
  fileOf,
  type Outline,
  type StyleSource,
  styleSourceKey,
} from '../../model/index.js';
import { classesIn } from '../../text/generated-names.js';
import { truncate } from '../../text/text.js';
import { groupBy } from '../../util/group-by.js';

type Declared = Pick<StyleSource, 'rule' | 'declaration' | 'location' | 'authored' | 'bodyHash'>;

export interface StyleOrigin {
  /** The same for every element and page that one edit reaches. */
  key: string;
  /** Such as `.card, app.css:12`. */
  text: string;
  /** As the browser has it. */
  rule: string;
  /** The rule and its place as they were written and, where that differs, as they were built. */
  details: { cssRule: string; location?: string; built?: string };
  /** The same rule stands in both apps' style sheet files, with other declarations. No visit can change that. */
  isEdit: boolean;
  /** The rule set the property in the reference alone. */
  isLost?: true;
  /** The rule's `bodyHash` on each side on which it sets the property. */
  bodies?: { before?: string; after?: string };
}

export const styleSourceOf = (
  capture: Capture | undefined,
  outline: Outline,
  node: number | undefined,
  property: string,
): StyleSource | undefined =>
  node === undefined ? undefined : capture?.styleSources?.[styleSourceKey(outline, node, property)];

/** Each component may have an index file, which only its folder tells from the others. */
const shortPath = (path: string): string =>
  /[^/]+\/_?index\.(?:s[ac]ss|less|vue)$/.exec(path)?.[0] ?? fileOf(path);

function origin(declared: Declared, key: string, lead = '', isEdit = false): StyleOrigin {
  const { rule, location } = asAuthored(declared);
  const isAsBuilt = rule === declared.rule && location === declared.location;
  const built = [declared.rule, declared.location].filter(Boolean).join(', ');
  const details = { cssRule: rule, ...(location && { location }), ...(!isAsBuilt && { built }) };
  const line = /:\d+$/.exec(location ?? '')?.[0] ?? '';
  const file =
    location === undefined
      ? ''
      : `, ${truncate(shortPath(location.slice(0, location.length - line.length)), 40)}${line}`;
  return { key, text: `${lead}${truncate(rule, 60)}${file}`, rule: declared.rule, details, isEdit };
}

const inFiles = (...declared: Declared[]): boolean =>
  declared.every(({ location = '' }) => /\.(css|s[ac]ss|less):\d+$/.test(location));

const editKey = (rule: string, { before, after }: { before?: string; after?: string }): string =>
  `${rule} ${before} ${after}`;

const variableOrigin = (variable: Declared, isEdit: boolean): StyleOrigin =>
  origin(variable, `variable ${variable.declaration}`, `${variable.declaration.split(':')[0]} in `, isEdit);

export function originOf(
  before: StyleSource | undefined,
  after: StyleSource | undefined,
): StyleOrigin | undefined {
  const variable = after?.variables?.find(({ declaration }) => {
    const old = before?.variables?.find(
      (other) => other.declaration.split(':')[0] === declaration.split(':')[0],
    );
    return before?.declaration === after.declaration && old?.declaration !== declaration;
  });
  if (variable) return variableOrigin(variable, inFiles(variable));

  const isInline = (source?: StyleSource): boolean => source?.rule === 'style attribute';
  if (before?.rule && before.rule === after?.rule) {
    // The rule is as it was: what changed lies further up, such as the size that a share refers to.
    if (before.bodyHash === after.bodyHash) return undefined;
    const bodies = { before: before.bodyHash, after: after.bodyHash };
    return {
      ...origin(after, editKey(after.rule, bodies), '', !isInline(after) && inFiles(before, after)),
      bodies,
    };
  }
  const wasLost =
    before?.rule &&
    after &&
    (after.rule === '' || (before.beaten.includes(after.rule) && !after.beaten.includes(before.rule)));
  if (before?.rule && (wasLost || !after))
    return {
      ...origin(before, `lost ${before.rule} ${before.bodyHash}`, 'was set by '),
      isLost: true,
      bodies: { before: before.bodyHash },
    };
  return after?.rule
    ? { ...origin(after, `${after.rule} ${after.bodyHash}`), bodies: { after: after.bodyHash } }
    : undefined;
}

/** The class that gave a style, if no rule asks for it any more, and none for another in its place. */
export function unstyledClass(before?: StyleSource, after?: StyleSource): string | undefined {
  const [was, is] = [before?.styledClasses, after?.styledClasses];
  if (!before || before.inherited || !was || !is?.every((name) => was.includes(name))) return undefined;
  return classesIn(before.rule).findLast((name) => was.includes(name) && !is.includes(name));
}

/** Where to look for a changed style. `originOf` tells which rule changed, which may only have passed the value on. */
export function causeOf(before?: StyleSource, after?: StyleSource): StyleOrigin | undefined {
  const changed = originOf(before, after);
  if (!before?.rule || !after || before.rule === after.rule) return changed;
  // The rule now sets a custom property, which another one reads.
  const variable = after.variables?.find(
    ({ rule, declaration }) => rule === before.rule && !declaration.endsWith(': initial'),
  );
  if (variable) return variableOrigin(variable, false);
  const isLost = (after.inherited && !before.inherited) || unstyledClass(before, after);
  return isLost ? originOf(before, undefined) : changed;
}

/** A rule that lost some declarations and gained or changed others was edited once. */
export function joinEdits(origins: (StyleOrigin | undefined)[]): (StyleOrigin | undefined)[] {
  const edits = new Map<string, StyleOrigin>();
  for (const [rule, same] of groupBy(
    origins.filter((one) => one !== undefined),
    (one) => one.rule,
  )) {
    const [old, now] = [same.find(({ bodies }) => bodies?.before), same.find(({ bodies }) => bodies?.after)];
    const bodies = { before: old?.bodies?.before, after: now?.bodies?.after };
    if (old && now && rule !== 'style attribute')
      edits.set(rule, { ...now, key: editKey(rule, bodies), bodies });
  }
  return origins.map((one) => {
    const edit = one?.bodies && edits.get(one.rule);
    const { before = edit?.bodies?.before, after = edit?.bodies?.after } = one?.bodies ?? {};
    return edit && edit.key === editKey(edit.rule, { before, after }) ? edit : one;
  });
}
