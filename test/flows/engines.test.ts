// The steps that each engine's adapter has a part in.
import { beforeAll, describe, expect, test } from 'vitest';
import { runSites } from '../support/cli.js';
import { json, page } from '../support/site.js';

const target = {
  '/': page(`<p id="said"></p>
<label>Name <input value="Ada"></label> <label><input type="checkbox" checked> News</label>
<button onclick="say([confirm('Sure?'), confirm('Again?')])">Ask</button>
<button onclick="say(prompt('Who?'))">Prompt</button>
<a download="orders.csv" href="data:text/csv,1">Export</a> <a href="#/next">Next</a>
<fieldset style="border: 0" onclick="say(Math.round(event.offsetX / 10))"><legend>Pad</legend><br></fieldset>
<ul ondragover="event.preventDefault()" ondrop="say('dropped ' + event.dataTransfer.getData('text'))">
<li draggable="true" ondragstart="event.dataTransfer.setData('text', 'Milk')">Milk</li><li>Bread</li></ul>
<p style="user-select: none" onpointerdown="held = true">Knob</p><p onpointerup="say('held ' + held)">Slot</p>
<button onclick="window.open('/provider', 'login', 'width=400,height=400')">Sign in</button>
<script>
let held = false;
const say = (text) => (said.textContent = 'Said: ' + text + '.');
say('load ' + (sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1));
onmessage = ({ data }) => typeof data === 'string' && say('hello ' + data);
</script>`),
  '/provider': page(`<label>User <input id="user"></label>
<button onclick="fetch('/api/token').then((reply) => reply.json()).then(({ role }) => {
  opener.postMessage(user.value + ' ' + role, '*');
  setTimeout(close, 100);
})">Sign in</button>`),
  '/api/token': json({ role: 'guest' }),
};

const flows = {
  steps: [
    'reload',
    { expect: 'Said: load 2.' },
    { focus: { label: 'Name' } },
    { expect: { value: 'Ada', of: { label: 'Name' }, focused: true, checked: { label: 'News' } } },
    { expect: { count: 2, of: { role: 'listitem' } } },
    { dialog: 'dismiss' },
    { click: { button: 'Ask' } },
    { expect: 'Said: false,true.' },
    { dialog: { text: 'Grace' } },
    { click: { button: 'Prompt' } },
    { expect: 'Said: Grace.' },
    { click: { group: 'Pad' }, at: [300, 30] },
    { expect: 'Said: 30.' },
    { drag: { text: 'Milk' }, to: { text: 'Bread' } },
    { expect: 'Said: dropped Milk.' },
    { drag: { text: 'Knob' }, to: { text: 'Slot' } },
    { expect: 'Said: held true.' },
    { click: { link: 'Next' } },
    'back',
    'forward',
    { expect: { url: '/#/next' } },
  ],
  popup: [{ click: { button: 'Sign in' } }],
  puppeteer: {
    mock: { url: '/api/token', json: { role: 'admin' } },
    steps: [
      { click: { button: 'Sign in' } },
      { fill: { label: 'User' }, with: 'ada' },
      { click: { button: 'Sign in' } },
      { expect: 'Said: hello ada admin.' },
      { script: './rename.mjs' },
      { expect: { value: 'target Ada', of: { label: 'Name' } } },
      { click: { link: 'Export' } },
      { expect: { download: '*.csv' } },
    ],
  },
};

const files = {
  'rename.mjs': `export default async ({ page, side }) => {
  await page.focus('input');
  await page.keyboard.press('Home');
  await page.keyboard.type(side + ' ');
};`,
};

let report;
beforeAll(async () => {
  const browsers = ['chromium', 'firefox', 'webkit'];
  ({ report } = await runSites(
    { target, routes: ['/'], browsers, flows },
    { files, flags: ['--only', 'flow'] },
  ));
}, 240_000);

const outcome = (name, engine) => {
  const { status, trace } = report.flows.find(({ flow, browser }) => flow === name && browser === engine);
  const failed = trace.target.find(({ reason }) => reason);
  return failed ? `${failed.text}: ${failed.reason}` : status;
};

describe.each(['chromium', 'firefox', 'webkit'])('%s', (engine) => {
  test('reloads, focuses, answers dialogs, clicks at a position, drags and goes forward', () => {
    expect(outcome('steps', engine)).toBe('passed');
  });
});

test.each(['chromium', 'firefox'])('%s follows a pop-up, runs a script and hears of a download', (engine) => {
  expect(outcome('puppeteer', engine)).toBe('passed');
});

test('WebKit declares that it cannot run a script', () => {
  expect(outcome('puppeteer', 'webkit')).toBe('skipped');
  expect(report.unchecked.map(({ reason }) => reason)).toContainEqual(expect.stringContaining('`script`'));
});

test('WebKit declares the pop-up that it does not follow', () => {
  expect(report.unchecked.filter(({ reason }) => reason.includes('pop-up'))).toMatchObject([
    { what: 'a pop-up', reason: expect.stringContaining('WebKit') },
  ]);
});
