import { closest, distance } from 'fastest-levenshtein';
import { truncate } from '../text/text.js';
import { InputError } from '../util/error.js';
import { positionAt, type SourceFile } from './source-file.js';
import type { Origin, TreeNode, ValidationError } from './tree.js';

export interface Problem {
  origin: Origin;
  message: string;
}

const MAX_SHOWN = 100;
/** The labels of values that may be credentials. */
const CREDENTIAL = /\.(cookies|headers|basic)(\.|$)/;

/** Text from the user, safe to print: on one line, short, and without the password of a URL. */
export function shown(text: string, length = 80): string {
  const visible = truncate(text, 1000)
    .replace(/(^|\/\/)([^\s/:@]*:)[^\s/]+@/, '$1$2***@')
    .replace(/\r?\n/g, '\\n')
    .replace(
      /[\p{Cc}\p{Cf}]/gu,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
  return truncate(visible, length);
}

export const problemAt = (origin: Origin, statement: string, fix?: string): Problem => ({
  origin,
  message: fix ? `${statement}. ${fix}` : `${statement}.`,
});

/** A sentence that starts with the key or flag, and the value as it was written. */
export function problemWith(node: TreeNode, { complaint, fix }: ValidationError): Problem {
  const name = typeof node.origin === 'string' ? node.origin : shown(node.label || 'the scenario');
  const text = node.kind === 'scalar' ? node.text : '';
  const isPrivate = CREDENTIAL.test(node.label ?? '') && !/^\$\{\w+\}$/.test(text);
  const subject = text && !isPrivate ? `${name}: "${shown(text)}"` : name;
  return problemAt(node.origin, `${subject} ${complaint}`, fix);
}

/** What other tools call a key. */
const OUR_WORD = new Map([
  ['command', 'start'],
  ['cwd', 'dir'],
  ['sleep', 'pause'],
  ['type', 'fill'],
  ['visit', 'goto'],
  ['wait', 'waitFor'],
]);

/** The known word that was probably meant. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[\s_.-]/g, '');
  const [wanted, candidates] = [plain(word.slice(0, 100)), known.map(plain)];
  if (known.length === 0 || wanted === '') return undefined;
  const ours = OUR_WORD.get(wanted);
  if (ours && known.includes(ours)) return ours;
  // Two swapped letters are one slip, but two edits: too many for a word as short as `lcp`.
  const swaps = Array.from(
    wanted.slice(1),
    (letter, at) => wanted.slice(0, at) + letter + wanted[at] + wanted.slice(at + 2),
  );
  const swapped = candidates.includes(wanted)
    ? -1
    : candidates.findIndex((candidate) => swaps.includes(candidate));
  if (swapped >= 0) return known[swapped];
  const best = closest(wanted, candidates);
  const match =
    distance(wanted, best) <= Math.min(3, Math.ceil(Math.max(wanted.length, best.length) / 3))
      ? best
      : candidates.find(
          (candidate) =>
            Math.min(candidate.length, wanted.length) >= 3 &&
            (candidate.startsWith(wanted) || wanted.startsWith(candidate) || wanted.endsWith(candidate)),
        );
  return match === undefined ? undefined : known[candidates.indexOf(match)];
}

export function didYouMean(word: string, known: readonly string[]): string | undefined {
  const meant = nearest(word, known);
  return meant && `Did you mean \`${meant}\`?`;
}

/** One error for all problems, a line each: flags first, then the file from top to bottom. */
export function inputError(problems: Problem[], file?: SourceFile): InputError {
  const order = ({ origin }: Problem): number => (typeof origin === 'number' ? origin : -1);
  const distinct = new Map(problems.map((problem) => [`${problem.origin} ${problem.message}`, problem]));
  const lines = [...distinct.values()]
    .sort((a, b) => order(a) - order(b))
    .slice(0, MAX_SHOWN)
    .map(({ origin, message }) => {
      if (typeof origin === 'string' || !file) return message;
      const { line, column } = positionAt(file, origin);
      return `${file.name}:${line}:${column}: ${message}`;
    });
  if (distinct.size > MAX_SHOWN) lines.push(`… and ${distinct.size - MAX_SHOWN} more problems.`);
  return new InputError(lines.join('\n'));
}
