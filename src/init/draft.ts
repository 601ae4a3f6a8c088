// A scenario that `uiv init` is about to write.
import { dump } from 'js-yaml';

export interface Draft {
  /** The first line of the file. */
  origin: string;
  scenario: Record<string, unknown>;
  /** What the user should know or check. */
  notes: string[];
  /** Each names a key of the old file, and why it has no place. */
  unconverted: string[];
}

const SCHEMA_LINE = '# yaml-language-server: $schema=./node_modules/uiv-cli/schemas/scenario.schema.json';

const COMMENTS: Record<string, string> = {
  name: 'The title of the reports.',
  source: 'The app to compare with.',
  target: 'The app to check.',
  gate: 'With `warn`, every change fails the run until it is fixed, or accepted in `uiv review`.',
  routes: 'The pages to check.',
  api: 'The HTTP API to check. With `writes: true`, generated requests may change its data.',
  discover: 'Whether to look for pages too.',
};

/** Shown where the scenario lacks the key. */
const SUGGESTIONS: [key: string, text: string][] = [
  [
    'source',
    '# To catch every change, compare with approved captures: run uiv, then `uiv approve`.\n# baseline: ./baselines',
  ],
  ['routes', '# uiv finds the routes by itself. To choose them:\n# routes: [/, /pricing]'],
  [
    'rules',
    '# Known issues stay in the report, and do not block:\n# rules: [{ rule: console/*, match: ResizeObserver, ignore: Harmless }]',
  ],
];

/** Without keys that have no value, and with `${` kept from being read as a variable. */
export function tidied(value: unknown): unknown {
  if (typeof value === 'string') return value.replaceAll('${', () => '$${');
  if (typeof value !== 'object' || value === null) return value ?? undefined;
  const entries = Object.entries(value)
    .map(([key, item]) => [key, tidied(item)] as const)
    .filter(([, item]) => item !== undefined);
  if (entries.length === 0) return undefined;
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

const comment = (text: string): string => `# ${text.replace(/[\s\p{Cc}]+/gu, ' ')}`;

export function scenarioText({ origin, scenario: untidy, unconverted }: Draft): string {
  const scenario = tidied(untidy) as Record<string, unknown>;
  const blocks = [
    `${SCHEMA_LINE}\n${comment(origin)}`,
    ...Object.entries(scenario).map(([key, value]) =>
      [COMMENTS[key] && comment(COMMENTS[key]), dump({ [key]: value }, { lineWidth: -1 }).trimEnd()]
        .filter(Boolean)
        .join('\n'),
    ),
    ...SUGGESTIONS.filter(([key]) => !(key in scenario)).map(([, text]) => text),
    unconverted.length > 0 &&
      ['Not converted:', ...unconverted.map((line) => `- ${line}`)].map(comment).join('\n'),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
