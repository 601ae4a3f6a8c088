// Compares apps with themselves, many times over. Any finding that warns or blocks is a false alarm.
// Usage: npm run build && node bench/self-runs.mjs [--turns 10] [--minify] FOLDER|SCENARIO... [-- FLAGS OF UIV RUN]
// A folder is served twice and crawled; --minify gives its target minified CSS.
// A scenario must start two instances of one app, as its source and its target.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { transformSync } from 'esbuild';
import { uiv } from '../scripts/steps.mjs';
import { timed } from './peers.mjs';

const args = process.argv.slice(2);
const flags = args.includes('--') ? args.splice(args.indexOf('--')).slice(1) : [];
const { values, positionals } = parseArgs({
  args,
  allowPositionals: true,
  options: { turns: { type: 'string', default: '10' }, minify: { type: 'boolean' } },
});
const turns = Number(values.turns);
if (positionals.length === 0 || !(turns >= 1))
  throw new Error('Name at least one folder or scenario, and at least one turn.');

function minifiedCopy(folder, copy) {
  cpSync(folder, copy, { recursive: true, dereference: true });
  for (const name of readdirSync(copy, { recursive: true }).filter((one) => one.endsWith('.css'))) {
    const file = join(copy, name);
    writeFileSync(file, transformSync(readFileSync(file, 'utf8'), { loader: 'css', minify: true }).code);
  }
  return copy;
}

function scenarioFor(path, dir) {
  if (!statSync(path).isDirectory()) return resolve(path);
  const [file, app] = [join(dir, 'uiv.yaml'), { static: resolve(path) }];
  const target = values.minify ? { static: minifiedCopy(path, join(dir, 'minified')) } : app;
  writeFileSync(file, JSON.stringify({ source: app, target, network: { thirdParty: 'block' } }));
  return file;
}

/** The run folder is kept only where there is something to look at. */
async function isClean(path, turn) {
  const dir = mkdtempSync(join(tmpdir(), 'uiv-self-run-'));
  const command = [uiv, 'run', scenarioFor(path, dir), '--out', join(dir, 'out'), ...flags];
  const { seconds } = await timed(process.execPath, command, { codes: [0, 1, 3] });
  const { verdict, findings, pages, explore } = JSON.parse(
    readFileSync(join(dir, 'out/report.json'), 'utf8'),
  );
  const alarms = findings.filter(({ severity }) => severity !== 'info');
  const controls = explore ? `, ${explore.tried} of ${explore.controls} controls` : '';
  console.log(`${path}, turn ${turn}: ${verdict}, ${pages.length} pages${controls}, ${seconds.toFixed(0)} s`);
  for (const { rule, message } of alarms) console.log(`  ${rule}: ${message}`);
  const passed = verdict === 'pass' && alarms.length === 0;
  if (passed) rmSync(dir, { recursive: true });
  else console.log(`  See ${join(dir, 'out')}`);
  return passed;
}

let clean = 0;
for (const path of positionals)
  for (let turn = 1; turn <= turns; turn++) if (await isClean(path, turn)) clean++;
console.log(`${clean} of ${turns * positionals.length} runs passed with no finding.`);
process.exitCode = clean === turns * positionals.length ? 0 : 1;
