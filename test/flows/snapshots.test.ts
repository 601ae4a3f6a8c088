import { beforeAll, expect, test } from 'vitest';
import { alarms, runSites } from '../support/cli.js';
import { page } from '../support/site.js';

const app = ({ toast, total, next, header }) => ({
  '/': page('<p>Home</p>'),
  '/toast':
    page(`<button onclick="note.hidden = false; setTimeout(() => (note.hidden = true), 1500)">Save</button>
<p id="note" role="status" hidden>${toast}</p>`),
  '/cart': page(`<button onclick="sum.textContent = 'Total: ${total}'">Add</button><p id="sum"></p>`),
  '/long': page(`<p style="margin-bottom: 2000px">Start</p><button onclick="${next}">Next</button>`),
  '/card': page(
    `${header}<section aria-label="Offer" style="width: 200px"><p>Tea for ${total * 2} euros</p></section>`,
  ),
});

const files = {
  'throws.mjs': "export default async ({ page }) => {\n  await page.click('#nothing');\n};",
  'hangs.mjs':
    'export default async ({ page }) => {\n\n  await page.evaluate(() => new Promise(() => {}));\n};',
};

let report;
beforeAll(async () => {
  ({ report } = await runSites(
    {
      source: app({ toast: 'Saved', total: 5, next: 'window.scrollTo(0, 0)', header: '' }),
      target: app({ toast: 'Failed', total: 6, next: '', header: '<p>A banner above it</p>' }),
      routes: ['/'],
      timeouts: { step: '2s' },
      flows: {
        toast: [{ goto: '/toast' }, { click: { button: 'Save' } }, { snapshot: 'saved' }],
        end: [{ goto: '/cart' }, { click: { button: 'Add' } }],
        scroll: [{ goto: '/long' }, { click: { button: 'Next' } }, { snapshot: 'next' }],
        element: [{ goto: '/card' }, { snapshot: 'offer', of: { region: 'Offer' } }],
        throws: [{ script: 'throws.mjs' }],
        hangs: [{ script: 'hangs.mjs' }],
      },
    },
    { files, flags: ['--only', 'flow,content,visual'] },
  ));
}, 120_000);

const told = (name) =>
  alarms(report)
    .filter(({ occurrences }) => occurrences.some(({ flow }) => flow === name))
    .map(({ severity, message }) => `${severity}: ${message}`);

test.each([
  ['toast', /^block: .*"Saved" → "Failed"/],
  ['scroll', /^warn: The page is scrolled down by \d+px, but at the top on the source/],
  ['element', /"Tea for 10 euros" → "Tea for 12 euros"/],
  ['end', /"Total: 5" → "Total: 6"/],
  ['throws', /throws\.mjs:2: No element found/],
  ['hangs', /hangs\.mjs:3: it did not end within 2 s/],
])('the %s flow has its one finding', (name, finding) => {
  expect(told(name)).toEqual([expect.stringMatching(finding)]);
});

test("what differs at a flow's end alone warns", () => {
  expect(report.pages.find(({ flow }) => flow === 'end')).toMatchObject({ step: '(end)', worst: 'warn' });
});

test('the picture of an element has its size', () => {
  expect(report.pages.find(({ step }) => step === 'offer').screenshots.target.width).toBe(200);
});
