// Writes docs/rules.md from the rules that the checks declare. With --check it only says whether the page is current.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';

const page = fileURLToPath(new URL('../docs/rules.md', import.meta.url));
const { RULES } = await import('../dist/checks/index.js').catch(() => {
  console.error('Run `npm run build` first.');
  process.exit(1);
});
const { checkOf } = await import('../dist/model/report/fact.js');

const INTRO = `# Rules

<!-- Written from src/checks/ by \`npm run generate:rules\`; do not edit this page. -->

Every finding has one of these rules. \`block\` fails the run, \`warn\` fails it only with \`--fail-on warn\`, and \`info\` never does. The priority says what to review first, from P0 to P3. A \`*\` in a name stands for a family, such as each rule of axe-core, whose findings may each have a severity of their own.

A fault that the source or baseline has too is \`info\`, unless the rule is marked "always" or the scenario sets \`gate.only: all\`. The scenario's [\`rules\`](scenario.md#rules) change a severity or ignore a finding.`;

const severityOf = ({ severity, severityIfNew, neverDemoted }) =>
  [severity, severityIfNew && `${severityIfNew} if new`, neverDemoted && 'always'].filter(Boolean).join('; ');

const cell = (text) =>
  text.replaceAll('|', '\\|').replace(/`[^`]*`|</g, (part) => (part === '<' ? '\\<' : part));

const row = ([id, rule]) =>
  `| \`${id}\` | ${severityOf(rule)} | ${rule.priority} | ${cell([rule.summary, rule.fix].filter(Boolean).join(' '))} |`;

const sections = [...new Set(Object.keys(RULES).map(checkOf))].map((check) =>
  [
    `## ${check === '*' ? 'Every check' : check}\n`,
    '| Rule | Severity | Priority | Reports |\n| - | - | - | - |',
    ...Object.entries(RULES)
      .filter(([id]) => checkOf(id) === check)
      .map(row),
  ].join('\n'),
);

const text = await format([INTRO, ...sections].join('\n\n'), {
  ...(await resolveConfig(page)),
  filepath: page,
});
if (!process.argv.includes('--check')) writeFileSync(page, text);
else if (readFileSync(page, 'utf8') !== text) {
  console.error('docs/rules.md is out of date. Run `npm run generate:rules`.');
  process.exitCode = 1;
}
