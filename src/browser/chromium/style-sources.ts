// Asks Chromium which rule gives an element a property, and where that rule is written.
import type { CDPSession, Protocol } from 'puppeteer-core';
import type { BuiltDeclaration } from '../../model/index.js';
import { classesIn } from '../../text/generated-names.js';
import { sha1 } from '../../util/hash.js';
import { mapInPool } from '../../util/pool.js';
import type { FoundStyle, SheetShortener, StyleQuery } from '../port.js';

type Sheet = Protocol.CSS.CSSStyleSheetHeader;
type CssDeclaration = Protocol.CSS.CSSProperty;

interface Block {
  rule: string;
  selectors: string[];
  conditions: string[];
  style: Protocol.CSS.CSSStyle;
}

const VARIABLE_DEPTH = 3;
/** The browser works on one answer while the last is read. */
const QUERIES_AT_ONCE = 4;
/** Up to this many characters in all, asking about the sheets as they are is quicker than replacing them. */
const MAX_TOTAL_LENGTH = 600_000;
const MIN_SHORTENED_LENGTH = 50_000;

/** Shorthands and logical properties whose names do not start like the property that they set. */
const ALSO_SET_BY: [property: RegExp, authored: RegExp][] = [
  [/^(margin|padding)-(top|bottom)$/, /^(margin|padding)-block/],
  [/^(margin|padding)-(left|right)$/, /^(margin|padding)-inline/],
  [/^border-(top|right|bottom|left)$/, /^border-(color|width|style|block|inline)/],
  [/^border-radius$/, /^border-.*-radius$/],
  [/^(top|right|bottom|left)$/, /^inset/],
  [/^line-height$/, /^font$/],
  [/^gap$/, /gap$/],
  [/^flex-(direction|wrap)$/, /^flex-flow$/],
  [/^(align|justify)-/, /^place-/],
  [/^grid-(column|row)$/, /^grid-area$/],
  [/^column-count$/, /^columns$/],
  [/^white-space$/, /^text-wrap$/],
];

function sets(authored: string, property: string): boolean {
  if (authored === property) return true;
  if (
    property.startsWith('--') ||
    /^flex-(direction|wrap|flow)$/.test(authored) !== /^flex-(direction|wrap)$/.test(property)
  )
    return false;
  if (
    /radius|collapse|spacing/.test(authored) === /radius|collapse|spacing/.test(property) &&
    (property.startsWith(`${authored}-`) || authored.startsWith(`${property}-`))
  ) {
    return !/^(color-scheme|transform-origin|overflow-wrap|outline-offset)$/.test(authored);
  }
  const sameFamily = !/^(margin|padding)/.test(property) || authored[0] === property[0];
  return sameFamily && ALSO_SET_BY.some(([wanted, names]) => wanted.test(property) && names.test(authored));
}

/** In rising order of precedence. */
function blocksOf(matches: Protocol.CSS.RuleMatch[] = [], inline?: Protocol.CSS.CSSStyle): Block[] {
  const rules = matches.map(({ rule, matchingSelectors }): Block => {
    const conditions = (rule.media ?? [])
      .filter(({ source }) => source === 'mediaRule')
      .map(({ text }) => text);
    const selector = [...(rule.nestingSelectors ?? []).toReversed(), rule.selectorList.text].join(' ');
    const media = conditions.map((text) => `@media ${text} `).join('');
    return {
      rule: rule.origin === 'regular' ? `${media}${selector}` : '',
      selectors: matchingSelectors.map((index) => rule.selectorList.selectors[index]?.text ?? ''),
      conditions,
      style: rule.style,
    };
  });
  return inline
    ? [...rules, { rule: 'style attribute', selectors: [], conditions: [], style: inline }]
    : rules;
}

/** Chromium lists what was written, with its place in the text, and then the longhands that it stands for. */
function declarationsOf({ style }: Block): CssDeclaration[] {
  const written = style.cssProperties.filter(({ range }) => range);
  return (written.length > 0 ? written : style.cssProperties).filter(
    ({ parsedOk, disabled }) => parsedOk !== false && !disabled,
  );
}

async function fileOf(session: CDPSession, sheet: Sheet): Promise<string> {
  if (sheet.sourceURL || sheet.ownerNode === undefined) return sheet.sourceURL;
  // Vite's development server writes each file into a style element of its own.
  const { attributes = [] } = (await session.send('DOM.describeNode', { backendNodeId: sheet.ownerNode }))
    .node;
  const at = attributes.indexOf('data-vite-dev-id');
  return at >= 0 ? (attributes[at + 1] ?? '') : '';
}

/** A placeholder is an element in the browser's own shadow root, and only that element has its rules. */
async function placeholderOf(session: CDPSession, objectId: string): Promise<{ nodeId: number } | undefined> {
  const { node } = await session.send('DOM.describeNode', { objectId, depth: -1, pierce: true });
  const within = (outer: Protocol.DOM.Node): Protocol.DOM.Node[] =>
    [...(outer.shadowRoots ?? []), ...(outer.children ?? [])].flatMap((inner) => [inner, ...within(inner)]);
  const found = within(node).find(({ attributes }) => attributes?.includes('-webkit-input-placeholder'));
  if (!found) return undefined;
  const { nodeIds } = await session.send('DOM.pushNodesByBackendIdsToFrontend', {
    backendNodeIds: [found.backendNodeId],
  });
  return nodeIds[0] ? { nodeId: nodeIds[0] } : undefined;
}

interface Matched {
  /** The element's own rules, and then those of each ancestor. */
  levels: Block[][];
  pseudos: Map<string, Block[]>;
}

async function matchedOf(
  session: CDPSession,
  expression: string,
  nodeOf: typeof placeholderOf = (_, objectId) => session.send('DOM.requestNode', { objectId }),
): Promise<Matched | undefined> {
  const { objectId } = (await session.send('Runtime.evaluate', { expression })).result;
  const node = objectId && (await nodeOf(session, objectId));
  if (!node) return undefined;
  const matched = await session.send('CSS.getMatchedStylesForNode', node);
  const { inherited = [], pseudoElements = [] } = matched;
  return {
    levels: [matched, ...inherited].map((one) => blocksOf(one.matchedCSSRules, one.inlineStyle)),
    pseudos: new Map(pseudoElements.map(({ pseudoType, matches }) => [pseudoType, blocksOf(matches)])),
  };
}

function builtOf(
  block: Block,
  { name, value, range }: CssDeclaration,
  sheet: Sheet,
  file: string,
): BuiltDeclaration | undefined {
  return (
    range && {
      url: (!sheet.isInline && sheet.sourceURL) || undefined,
      devFile: (!sheet.sourceURL && file) || undefined,
      mapLink: sheet.sourceMapURL || undefined,
      line: range.startLine + 1,
      column: range.startColumn + 1,
      selectors: block.selectors,
      conditions: block.conditions,
      properties: declarationsOf(block).map((one) => one.name),
      property: name,
      value,
    }
  );
}

async function withShortSheets<Result>(
  session: CDPSession,
  sheets: Sheet[],
  shortener: SheetShortener,
  work: () => Promise<Result>,
): Promise<Result> {
  const { rewritten } = shortener;
  const nameOf = ({ sourceURL, startLine }: Sheet): string => `${sourceURL} ${startLine}`;
  // What a script has put into a sheet is not in its text. Chromium says the same of a sheet that was rewritten here.
  const large = sheets.filter(
    (sheet) => sheet.length >= MIN_SHORTENED_LENGTH && (!sheet.isMutable || rewritten.has(nameOf(sheet))),
  );
  if (large.reduce((sum, { length }) => sum + length, 0) <= MAX_TOTAL_LENGTH) return work();
  for (const sheet of large) rewritten.add(nameOf(sheet));
  const restores = await shortener.restores();
  const originals: { styleSheetId: string; text: string }[] = [];
  try {
    for (const { styleSheetId } of large) {
      const { text } = await session.send('CSS.getStyleSheetText', { styleSheetId });
      if (restores) originals.push({ styleSheetId, text });
      await session.send('CSS.setStyleSheetText', { styleSheetId, text: await shortener.shorten(text) });
    }
    await shortener.loaded();
    return await work();
  } finally {
    for (const original of originals) await session.send('CSS.setStyleSheetText', original);
    if (restores) await shortener.loaded();
  }
}

export async function findStyleSources(
  session: CDPSession,
  queries: StyleQuery[],
  shortener: SheetShortener,
): Promise<(FoundStyle | undefined)[][]> {
  const sheets = new Map<string, Sheet>();
  const remember = ({ header }: Protocol.CSS.StyleSheetAddedEvent): void =>
    void sheets.set(header.styleSheetId, header);

  const files = new Map<Sheet, Promise<string>>();
  function fileOnce(sheet: Sheet): Promise<string> {
    const file = files.get(sheet) ?? fileOf(session, sheet);
    files.set(sheet, file);
    return file;
  }

  /** Variables are looked up in all of `levels`, and the property in the first alone unless it is inherited. */
  async function sourceIn(
    levels: Block[][],
    { name: property, inherits }: StyleQuery['properties'][number],
    depth: number,
  ): Promise<FoundStyle | undefined> {
    const searched = inherits ? levels : levels.slice(0, 1);
    for (const blocks of searched) {
      const candidates = blocks.flatMap((block) =>
        declarationsOf(block)
          .filter(({ name }) => sets(name, property))
          .map((declaration) => ({ block, declaration })),
      );
      const winner = candidates.findLast(({ declaration }) => declaration.important) ?? candidates.at(-1);
      if (!winner || (winner.declaration.value === 'inherit' && blocks !== searched.at(-1))) continue;
      const { block, declaration } = winner;
      const sheet = sheets.get(block.style.styleSheetId ?? '');
      const file = sheet && block.rule !== 'style attribute' ? await fileOnce(sheet) : '';
      const used =
        depth < VARIABLE_DEPTH
          ? [...declaration.value.matchAll(/var\((--[\w-]+)/g)].map(([, name]) => name as string)
          : [];
      const variables = (
        await Promise.all(used.map((name) => sourceIn(levels, { name, inherits: true }, depth + 1)))
      ).flatMap((found) => (found ? [found, ...(found.variables ?? [])] : []));
      return {
        rule: block.rule,
        declaration: `${declaration.name}: ${declaration.value}`.slice(0, 200),
        location: file
          ? `${file.replace(/[?#].*/, '')}${declaration.range ? `:${(sheet?.startLine ?? 0) + declaration.range.startLine + 1}` : ''}`
          : undefined,
        built: sheet && block.selectors.length > 0 ? builtOf(block, declaration, sheet, file) : undefined,
        bodyHash: sha1(
          declarationsOf(block)
            .map(({ name, value }) => `${name}:${value}`)
            .join(';'),
        ).slice(0, 8),
        beaten: [...new Set(candidates.map((candidate) => candidate.block.rule))].filter(
          (rule) => rule !== block.rule,
        ),
        inherited: blocks === levels[0] ? undefined : true,
        variables: variables.length > 0 ? variables : undefined,
      };
    }
    return undefined;
  }

  const matches = new Map<string, Promise<Matched | undefined>>();
  function matchedOnce(element: string): Promise<Matched | undefined> {
    const matched = matches.get(element) ?? matchedOf(session, element);
    matches.set(element, matched);
    return matched;
  }

  async function levelsOf({ element, pseudo, via }: StyleQuery): Promise<Block[][] | undefined> {
    const placeholder = pseudo === 'placeholder' && (await matchedOf(session, element, placeholderOf));
    if (placeholder) return placeholder.levels;
    const inner = via && !pseudo && (await matchedOnce(via.element));
    // The browser also counts ancestors in its own shadow roots, such as that of a <details>.
    if (inner && inner.levels.length === via.depth + 1) return inner.levels.slice(via.depth - via.ownDepth);
    const own = await matchedOnce(element);
    return own && pseudo ? [own.pseudos.get(pseudo) ?? [], ...own.levels] : own?.levels;
  }

  async function answer(query: StyleQuery): Promise<(FoundStyle | undefined)[]> {
    const levels = await levelsOf(query);
    if (!levels) return [];
    const none: FoundStyle = { rule: '', declaration: '', bodyHash: '', beaten: [] };
    const styledClasses = [...new Set(levels[0]?.flatMap(({ selectors }) => selectors.flatMap(classesIn)))];
    return Promise.all(
      query.properties.map(async (property) => ({
        ...((await sourceIn(levels, property, 0)) ?? none),
        styledClasses,
      })),
    );
  }

  session.on('CSS.styleSheetAdded', remember);
  try {
    await session.send('DOM.getDocument', { depth: 0 });
    await session.send('CSS.enable');
    return await withShortSheets(session, [...sheets.values()], shortener, () =>
      mapInPool(queries, QUERIES_AT_ONCE, answer),
    );
  } finally {
    session.off('CSS.styleSheetAdded', remember);
    await Promise.all([session.send('CSS.disable'), session.send('DOM.disable')]);
  }
}
