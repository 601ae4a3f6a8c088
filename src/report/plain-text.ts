// Pages, consoles and servers write the text that uiv shows. None of it may be interpreted by a terminal, browser or CI log.

/** Colours and cursor moves (CSI), and titles and links (OSC): servers print them, and they say nothing. */
// oxlint-disable-next-line no-control-regex -- control characters are what it looks for
const TERMINAL_SEQUENCE = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;

/** Control characters but tab and newline, half surrogate pairs, and what reorders the text after it. */
export const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/** GitHub Actions obeys `::name::` at the start of a line, where wrapping could bring any word. */
const WORKFLOW_COMMAND =
  /::(?<=^\s*::)(?=.*::)|(?<!\w)::(?=(?:error|warning|notice|debug|echo|(?:end)?group|(?:add|set|save|stop|remove)-\w+)(?:::| ))/gi;

/** GitHub Actions, Azure Pipelines and TeamCity obey `##[`, `##vso[` and `##teamcity[` anywhere in a line. */
const SERVICE_MESSAGE = /(##[a-z]*)\[/gi;

export const unicodeEscape = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Drops terminal sequences, and spells out what cannot be printed, such as `\u202e`. Lines stay lines. */
export const visibleText = (text: string): string =>
  text.replace(TERMINAL_SEQUENCE, '').replace(/\r\n?/g, '\n').replace(UNPRINTABLE, unicodeEscape);

const disarm = (text: string): string =>
  text.replace(WORKFLOW_COMMAND, ': :').replace(SERVICE_MESSAGE, '$1 [');

/** Text as one line that neither a terminal nor a CI system takes for a command. */
export const plainText = (text: string): string => disarm(visibleText(text).replace(/[\t\n]+/g, ' '));

/** The same for text whose lines matter, such as a stack or a server's output. */
export const plainLines = (text: string): string[] =>
  visibleText(text)
    .trimEnd()
    .split('\n')
    .map((line) => disarm(line.replaceAll('\t', '  ')));
