import { columnsOf } from './columns.js';

/** Wraps text in a colour or weight, or returns it as it is. */
export type Paint = (text: string) => string;

const graphemes = new Intl.Segmenter();

/** Breaks at spaces, and within a word that is too long, never within a character. Widths are in columns. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = '';
  for (const word of text.split(/(?<=\S)(?= )/)) {
    if (columnsOf(line + word) <= width) {
      line += word;
    } else if (line !== '' && columnsOf(word.trimStart()) <= width) {
      lines.push(line);
      line = word.trimStart();
    } else {
      for (const { segment } of graphemes.segment(word)) {
        if (line !== '' && columnsOf(line + segment) > width) {
          lines.push(line);
          line = '';
        }
        line += segment;
      }
    }
  }
  return [...lines, line];
}

/** The columns that the border and its padding take. */
export const BORDER_COLUMNS = 4;

/** Draws paragraphs of lines that are already wrapped, in a box as wide as the widest. */
export function drawBox(paragraphs: string[][], paint: Paint): string[] {
  const lines = paragraphs
    .filter((paragraph) => paragraph.length > 0)
    .flatMap((paragraph, index) => (index === 0 ? paragraph : ['', ...paragraph]));
  const width = Math.max(...lines.map((line) => columnsOf(line)));
  const rule = '─'.repeat(width + 2);
  return [
    paint(`╭${rule}╮`),
    ...lines.map((line) => `${paint('│')} ${line}${' '.repeat(width - columnsOf(line))} ${paint('│')}`),
    paint(`╰${rule}╯`),
  ];
}
