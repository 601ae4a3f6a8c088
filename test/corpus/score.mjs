// Scores the built uiv on the corpus, with default settings, and prints what it said of each miss.
// Usage: node test/corpus/score.mjs [--all-messages] [--browser NAME] [--viewport SIZE] [core | more | CASE...]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { uiv as bin } from '../../scripts/steps.mjs';
import { CORE_CASES, MORE_CASES, outcomeOf, routeOf } from './all.mjs';
import { serve } from './serve.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    'all-messages': { type: 'boolean' },
    browser: { type: 'string', multiple: true },
    viewport: { type: 'string', multiple: true },
  },
});
const isWanted = (name) =>
  positionals.length === 0 ||
  [name, name in CORE_CASES ? 'core' : 'more'].some((word) => positionals.includes(word));
const cases = Object.entries({ ...CORE_CASES, ...MORE_CASES }).filter(([name]) => isWanted(name));

const { source, target, close } = await serve(Object.fromEntries(cases));
const cwd = mkdtempSync(join(tmpdir(), 'uiv-corpus-'));
const routes = cases.map(([name]) => routeOf(name));
writeFileSync(
  join(cwd, 'uiv.yaml'),
  JSON.stringify({ source, target, routes, browsers: values.browser, viewports: values.viewport }),
);
await once(spawn(process.execPath, [bin, 'run'], { cwd, stdio: 'ignore' }), 'exit');
close();

const report = JSON.parse(readFileSync(join(cwd, '.uiv/report.json'), 'utf8'));
const results = cases.map(([name, edits]) => ({
  name,
  finding: edits.finding,
  isRegression: 'names' in edits,
  ...outcomeOf(report, name, edits),
}));
for (const { name, finding, outcome, messages } of results) {
  if (outcome !== 'right' || (values['all-messages'] && messages.length > 0))
    console.log([`${outcome}: ${name}${finding ? ` (wanted: ${finding})` : ''}`, ...messages].join('\n    '));
}
const share = (isRegression, test) => {
  const group = results.filter((result) => result.isRegression === isRegression);
  return `${group.filter(({ outcome }) => test(outcome)).length}/${group.length}`;
};
console.log(`reports in ${join(cwd, '.uiv')}`);
console.log(
  `caught ${share(true, (outcome) => outcome !== 'missed')}, explained ${share(true, (outcome) => /right|misjudged/.test(outcome))}, with the right rule and severity ${share(true, (outcome) => outcome === 'right')}, false alarms ${share(false, (outcome) => outcome !== 'right')}`,
);
process.exitCode = results.every(({ outcome }) => outcome === 'right') ? 0 : 1;
