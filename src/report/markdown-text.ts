import { oneLine } from '../text/text.js';
import { plainLines, plainText } from './plain-text.js';

/** A run of characters that a code span can hold anywhere, a table included, or else one other character. */
const TOKEN = /[^\s`|<>"'()[\],]+|./gs;

/** Mentions, issue references, addresses and emoji. GitHub and GitLab act on them in all but code. */
const LIVE = /@|[#!%&]\d|\bGH-\d|:\/\/|www\.|:[\w+-]+:/i;

const ENTITIES: Record<string, string> = { '<': '&lt;', '>': '&gt;', '&': '&amp;' };

const escape = (text: string): string =>
  text.replace(/[\\`*_[\]|~$#<>&{}]/g, (character) => ENTITIES[character] ?? `\\${character}`);

const markdownWords = (line: string): string =>
  line.replace(TOKEN, (token) => (LIVE.test(token) ? `\`${token}\`` : escape(token)));

/** Text as one line of Markdown that renders as that text. A template must put something before it. */
export const markdownText = (text: string): string => markdownWords(plainText(oneLine(plainText(text))));

/** A code block within a list item, fenced by more backticks than the text has in a row. */
export function markdownBlock(text: string): string {
  const lines = plainLines(text);
  const runs = lines.join('\n').match(/`+/g) ?? [];
  const fence = '`'.repeat(Math.max(2, ...runs.map((run) => run.length)) + 1);
  return [`${fence}text`, ...lines, fence].map((line) => `  ${line}`).join('\n');
}

/** A web address as the destination of a link, which nothing in it can end. */
export const markdownUrl = (url: string): string =>
  url.replace(/[()[\]<>\\`|]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);

/** The same as `markdownText`, but a key or a command in backticks stays code. Not for a table. */
export const markdownAdvice = (text: string): string =>
  plainText(oneLine(plainText(text)))
    .split(/(?<=^|[\s(])(`[^`<>]+`)(?=$|[\s.,;:)])/)
    .map((part, index) => (index % 2 === 1 ? part : markdownWords(part)))
    .join('');

/** A code span that holds the text whatever backticks it has. Not for a table. */
export function markdownCode(text: string): string {
  const line = plainText(text);
  const ticks = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `\`${line}\``;
}
