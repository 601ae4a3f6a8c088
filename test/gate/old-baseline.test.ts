// A page keeps the conditions of its baseline entry until it is renewed.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { baselineEntry, entryText, readEntry } from '../../src/store/baseline.js';
import { fileNameOf } from '../../src/store/file-name.js';
import { alarms, project, ROOT, uiv } from '../support/cli.js';
import { page, serveSite } from '../support/site.js';

const BODY = `<style>@media (max-width: 500px) { body { font-size: 14px } }</style>
<noscript>Turn on JavaScript</noscript><p id="tip"></p>
<script>tip.append(matchMedia('(hover: hover)').matches ? 'Point at a card' : 'Tap a card')</script>
<div style="height:900px;background:teal"></div>`;
const HOME = 'test/gate/format-1/baselines/approved/home_120x80_chromium_de50eaf6efde';

test('entries of format 1 pass under their own conditions, and only --renew moves them on', async () => {
  const site = await serveSite(
    Object.fromEntries(['/', '/other', '/added', '/flow'].map((title) => [title, page(BODY, { title })])),
  );
  const cwd = project({
    'baselines/approved/NOTES.md': '',
    'uiv.yaml': {
      target: site.url,
      baseline: 'baselines',
      gate: 'warn',
      viewports: ['800x600'],
      routes: ['/', '/other', '/added'],
      flows: { look: { steps: [{ goto: '/flow' }, { snapshot: 'seen' }] } },
    },
  });
  const dir = join(cwd, 'baselines/approved');
  const entries = () =>
    readdirSync(dir)
      .filter((name) => name.endsWith('.json'))
      .map((name) => JSON.parse(readFileSync(join(dir, name), 'utf8')));
  /** By route: the format, and whether the page was told of no mouse. */
  const stored = () =>
    Object.fromEntries(
      entries().map(({ format, capture }) => [
        capture.place.route,
        [format, JSON.stringify(capture.parts.outline).includes('Tap a card')],
      ]),
    );
  const noted = ({ findings }) =>
    findings
      .filter(({ message }) => message.includes('`uiv run --renew`, then `uiv approve`'))
      .flatMap(({ occurrences }) => occurrences.map(({ route }) => route));
  /** Where the teal band starts in the home page's approved picture. */
  const bandTop = async () => {
    const picture = readFileSync(
      join(dir, `${fileNameOf({ route: '/', viewport: '800x600', browser: 'chromium' })}.png`),
    );
    const column = sharp(picture).extract({ left: 700, top: 0, width: 1, height: 600 });
    return (await column.extractChannel('red').raw().toBuffer()).indexOf(0);
  };
  const runAndApprove = async (...flags) => {
    const { report } = await uiv(['run', ...flags], { cwd });
    await uiv(['approve'], { cwd });
    return report;
  };

  // The sample stands in for each old entry, and approving fills them with what this browser draws.
  const { capture, renderer } = await readEntry(join(ROOT, `${HOME}.json`));
  for (const where of [{ route: '/' }, { route: '/other' }, { route: '/flow', flow: 'look', step: 'seen' }]) {
    const place = { viewport: '800x600', browser: 'chromium', ...where };
    writeFileSync(
      join(dir, `${fileNameOf(place)}.json`),
      entryText(baselineEntry({ ...capture, place }, { ...renderer, browser: 'chromium 1.0' })),
    );
    cpSync(join(ROOT, `${HOME}.png`), join(dir, `${fileNameOf(place)}.png`));
  }
  await runAndApprove();
  const [OLD, NEW] = [
    [1, true],
    [2, false],
  ];
  expect(stored()).toEqual({ '/': OLD, '/other': OLD, '/flow': OLD, '/added': NEW });

  await runAndApprove('--renew', '--route', '/other');
  expect(stored()).toEqual({ '/': OLD, '/other': NEW, '/flow': OLD, '/added': NEW });
  const mixed = await uiv(['run'], { cwd });
  expect([mixed.code, alarms(mixed.report)]).toEqual([0, []]);
  expect(new Set(noted(mixed.report))).toEqual(new Set(['/', '/flow']));

  const belowNoscript = await bandTop();
  await runAndApprove('--renew');
  expect(await bandTop()).toBeLessThan(belowNoscript);
  expect(stored()).toEqual({ '/': NEW, '/other': NEW, '/flow': NEW, '/added': NEW });
  const renewed = await uiv(['run'], { cwd });
  site.close();
  expect([renewed.code, noted(renewed.report)]).toEqual([0, []]);
}, 120_000);
