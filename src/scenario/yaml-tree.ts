// js-yaml's own loader forgets where values were, and does not bound what aliases expand to.
import {
  type AliasEvent,
  COLLECTION_STYLE,
  type Event,
  EVENT_ID,
  getScalarValue,
  type MappingEvent,
  parseEvents,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
  YAMLException,
} from 'js-yaml';
import { inputError, type Problem, problemAt, shown } from './problems.js';
import { positionAt, type SourceFile } from './source-file.js';
import { emptyMap, type ListNode, type MapNode, type ScalarNode, type TreeNode } from './tree.js';

const MAX_NODES = 100_000;
const MAX_DEPTH = 100;
/** Long text counts as several nodes, or aliases could repeat one string into gigabytes. */
const CHARACTERS_PER_NODE = 200;
const CORE_TAGS = /^!!(str|int|float|bool|null|seq|map)$/;

interface Parse {
  file: SourceFile;
  problems: Problem[];
  events: Event[];
  next: number;
  /** How far the text is read. An empty value has no offset of its own. */
  offset: number;
  nodeCount: number;
  /** An anchor has no node while it is still being read. */
  anchors: Map<string, { node?: TreeNode; nodeCount: number }>;
}

/** The file's one document, with aliases and `<<` resolved. Throws what makes reading on pointless. */
export function parseTree(file: SourceFile, problems: Problem[]): TreeNode {
  const events = parseSyntax(file);
  const parse: Parse = { file, problems, events, next: 0, offset: 0, nodeCount: 0, anchors: new Map() };
  const documents: TreeNode[] = [];
  while (events[parse.next++]?.type === EVENT_ID.DOCUMENT) {
    const root = readNode(parse, 0);
    parse.next++;
    if (root.kind !== 'scalar' || root.text !== '') documents.push(root);
  }
  const [root, second] = documents;
  if (!root)
    stop(
      parse,
      0,
      'the scenario is empty',
      'A minimal scenario is one line: `target: http://localhost:3000`.',
    );
  if (second) {
    const fix = 'Remove the `---` above, or give each scenario a file of its own.';
    stop(parse, Number(second.origin), 'a second YAML document starts here', fix);
  }
  return root;
}

function stop({ file, problems }: Parse, offset: number, statement: string, fix: string): never {
  throw inputError([...problems, problemAt(offset, statement, fix)], file);
}

function count(parse: Parse, nodes: number): void {
  parse.nodeCount += nodes;
  if (parse.nodeCount > MAX_NODES) {
    stop(
      parse,
      parse.offset,
      'the scenario expands to more than 100,000 values',
      'Use fewer aliases, or split it.',
    );
  }
}

function readNode(parse: Parse, depth: number): TreeNode {
  const event = parse.events[parse.next++] as AliasEvent | ScalarEvent | SequenceEvent | MappingEvent;
  if (event.type === EVENT_ID.ALIAS) return readAlias(parse, event, depth);

  const { text } = parse.file;
  const anchor: { node?: TreeNode; nodeCount: number } = { nodeCount: parse.nodeCount };
  if (event.anchorStart >= 0) parse.anchors.set(text.slice(event.anchorStart, event.anchorEnd), anchor);
  const tag = event.tagStart >= 0 ? text.slice(event.tagStart, event.tagEnd) : undefined;
  count(parse, 1);

  let node: TreeNode;
  if (event.type === EVENT_ID.SCALAR) node = readScalar(parse, event, tag === '!!str');
  else if (event.type === EVENT_ID.SEQUENCE) node = readList(parse, event, depth + 1);
  else node = readMap(parse, event, depth + 1);

  if (tag && !CORE_TAGS.test(tag)) {
    node.fault = {
      complaint: `has the unknown tag ${shown(tag)}`,
      fix: 'Quote a value that starts with !.',
    };
  }
  anchor.node = node;
  anchor.nodeCount = parse.nodeCount - anchor.nodeCount;
  return node;
}

function readAlias(parse: Parse, { anchorStart, anchorEnd }: AliasEvent, depth: number): TreeNode {
  const name = parse.file.text.slice(anchorStart, anchorEnd);
  const origin = anchorStart - 1;
  const anchor = parse.anchors.get(name);
  parse.offset = anchorEnd;
  count(parse, anchor?.node ? anchor.nodeCount : 1);
  if (!anchor) {
    const fix = /^[\w-]+$/.test(name) ? `Define &${shown(name)} above it.` : 'Quote it: * starts an alias.';
    return {
      kind: 'scalar',
      origin,
      text: `*${name}`,
      quoted: false,
      fault: { complaint: 'refers to an undefined anchor', fix },
    };
  }
  if (!anchor.node)
    stop(parse, origin, `the alias *${shown(name)} is inside its own anchor`, 'Break the cycle.');
  if (depth + heightOf(anchor.node) > MAX_DEPTH) {
    stop(parse, origin, `aliases nest the scenario more than ${MAX_DEPTH} levels deep`, 'Use fewer aliases.');
  }
  return anchor.node;
}

function heightOf(node: TreeNode): number {
  if (node.kind === 'scalar') return 0;
  const children = node.kind === 'list' ? node.items : [...node.entries.values()].map((entry) => entry.node);
  return 1 + children.reduce((most, child) => Math.max(most, heightOf(child)), 0);
}

function readScalar(parse: Parse, event: ScalarEvent, taggedAsText: boolean): ScalarNode {
  const source = parse.file.text;
  const plain = event.style === SCALAR_STYLE.PLAIN;
  const quoted = !plain || taggedAsText;
  if (event.valueStart < 0) return readEmpty(parse, quoted);
  const text = getScalarValue(source, event);
  const inQuotes = event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED;
  const node: ScalarNode = { kind: 'scalar', origin: event.valueStart - (inQuotes ? 1 : 0), text, quoted };
  parse.offset = event.valueEnd;
  count(parse, Math.floor(text.length / CHARACTERS_PER_NODE));
  if (!plain) return node;

  node.cutOff = /^ (#[^\s#].*)/.exec(source.slice(event.valueEnd, event.valueEnd + 80))?.[1];
  if (/\n *- /.test(source.slice(event.valueStart, event.valueEnd))) {
    node.fault = { complaint: 'continues on the next line', fix: 'Indent the items of a list equally.' };
  }
  return node;
}

/** An empty value is placed after the `:` or `-` that announces it. */
function readEmpty(parse: Parse, quoted: boolean): ScalarNode {
  const ahead = parse.file.text.slice(parse.offset, parse.offset + 2000);
  const lead = /^(?:[\s"'\]}]|#.*\n)*[:-][ \t]*/.exec(ahead)?.[0] ?? '';
  parse.offset += lead.length;
  const cutOff = /^#[^\s#].*/.exec(ahead.slice(lead.length))?.[0];
  return { kind: 'scalar', origin: parse.offset, text: '', quoted, cutOff };
}

function hasMore(parse: Parse): boolean {
  if (parse.events[parse.next]?.type !== EVENT_ID.POP) return true;
  parse.next++;
  return false;
}

function readList(parse: Parse, { start, style }: SequenceEvent, depth: number): ListNode {
  const list: ListNode = { kind: 'list', origin: start, items: [], inline: style === COLLECTION_STYLE.FLOW };
  parse.offset = start;
  while (hasMore(parse)) list.items.push(readNode(parse, depth));
  return list;
}

function readMap(parse: Parse, { start, style }: MappingEvent, depth: number): MapNode {
  const map: MapNode = { ...emptyMap(start), inline: style === COLLECTION_STYLE.FLOW };
  const merged: TreeNode[] = [];
  parse.offset = start;
  while (hasMore(parse)) {
    const [key, node] = [readNode(parse, depth), readNode(parse, depth)];
    const earlier = key.kind === 'scalar' && map.entries.get(key.text);
    if (key.kind !== 'scalar') {
      map.fault = { complaint: 'has a key that is not text', fix: 'Quote a value that starts with { or [.' };
    } else if (key.text === '<<' && !key.quoted) {
      for (const base of node.kind === 'list' ? node.items : [node]) merged.push(base);
    } else if (earlier) {
      const { line } = positionAt(parse.file, Number(earlier.keyOrigin));
      const statement = `the key \`${shown(key.text)}\` is already set on line ${line}`;
      parse.problems.push(problemAt(key.origin, statement, 'Keep only one of them.'));
    } else map.entries.set(key.text, { keyOrigin: key.origin, node });
  }
  for (const base of merged) {
    if (base.kind === 'map') {
      for (const [key, entry] of base.entries) if (!map.entries.has(key)) map.entries.set(key, entry);
    } else {
      const fix = base.fault?.fix ?? 'Give it an alias of a mapping, as in `<<: *shared`.';
      parse.problems.push(problemAt(base.origin, '`<<` has no keys to merge', fix));
    }
  }
  return map;
}

/** The parser names the rule that broke; these name the slip, from the look of the line. The first to fit wins. */
const FIXES: [line: RegExp, fix: string][] = [
  [/^ *\t/, 'Indent with spaces, not tabs.'],
  [/^(<{7}|={7}|>{7})/, 'Resolve the merge conflict.'],
  [/^\s*[\]}],?\s*$/, 'Indent the closing bracket further than its key.'],
  [/^\s*- \/\S*\s*$/, 'Check the indentation. A route with settings starts with `- path:`.'],
  [/^```/, 'Remove the Markdown fence.'],
  [/^\s*\/[/*]|,\s+\/\/ /, 'A comment starts with #.'],
  [/"[^"]*\\[^"]*"/, 'A backslash escapes inside double quotes: use single quotes.'],
  [/[[{,]\s*([\w-]+:\s+)?[^\s"'[{,]*\$\{/, 'Inside [ ] or { }, put a value that has ${NAME} in quotes.'],
  [
    /[[{,]\s*([\w-]+:\s+)?[^\s"'[{,]+[[{]|\{port\}/,
    'Inside [ ] or { }, put a value that has brackets in quotes.',
  ],
  [/[[{][^"']*#\S/, 'Quote it: # starts a comment.'],
  [/(:\s|-\s|[[,])\s*[*@`%&!>|]/, 'Quote a value that starts with * @ ` % & ! > or |.'],
  [/^[^[{"']*:\s+[^[{"'\s][^"']*:(\s|$)/, 'Quote a value that has a colon before a space.'],
  [/^[^"]*("[^"]*"[^"]*)*"[^"]*$/, 'Close the quote.'],
  [/^\s*[\w-]+(:[^\s]|\s*=)/, 'Write a colon and a space after the key.'],
];
const USUAL_FIX = 'Check the indentation, and the quotes and brackets of this line and the one before.';

function parseSyntax(file: SourceFile): Event[] {
  // YAML would take such a space for the first letter of a key, and the structure would silently be another.
  const oddSpace = /^[ \t]*(?:-|[\w-]+:)?[\u00a0\u2000-\u200b\u202f\u3000]/m.exec(file.text);
  if (oddSpace) {
    const offset = oddSpace.index + oddSpace[0].length - 1;
    const problem = problemAt(
      offset,
      'this is a non-breaking or other special space',
      'Replace it with a plain one.',
    );
    throw inputError([problem], file);
  }
  try {
    return parseEvents(file.text, {});
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const offset = Math.min(error.mark?.position ?? 0, file.text.trimEnd().length);
    const at = positionAt(file, offset).line - 1;
    // The parser often stumbles only on the line after the slip.
    const [line = '', before = ''] = [at, at - 1].map((index) => lineAt(file, index));
    const slashComment = /^[ \t]*(\/[/*])/m.exec(file.text)?.[1] ?? '';
    const fix = fixFor(line) ?? fixFor(before) ?? fixFor(slashComment) ?? USUAL_FIX;
    const statement = `\`${shown(line.trim())}\` is not valid YAML (${shown(error.reason)})`;
    throw inputError([problemAt(offset, statement, fix)], file);
  }
}

const fixFor = (line: string): string | undefined => FIXES.find(([look]) => look.test(line))?.[1];

function lineAt({ text, lineStarts }: SourceFile, index: number): string | undefined {
  const start = lineStarts[index];
  return start === undefined ? undefined : text.slice(start, start + 400).split('\n')[0];
}
