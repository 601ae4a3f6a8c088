import { type Event, parseEvents, YAMLException } from 'js-yaml';
import { inputError, problemAt, shown } from './problems.js';
import { positionAt, type SourceFile } from './source-file.js';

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

export function parseSyntax(file: SourceFile): Event[] {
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
