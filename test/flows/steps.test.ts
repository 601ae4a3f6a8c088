import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { nearestOf } from '../../src/capture/flow/element.js';
import { alarms, project, rulesOf, uiv } from '../support/cli.js';
import { page, reply, serveSite } from '../support/site.js';

const widgets = page(`
<p id="said"></p>
<label>Name <input id="name" value="old" oninput="say('name ' + value)"></label>
<input placeholder="City" onkeydown="event.key === 'Enter' && say('city ' + value)">
<label>Born <input type="date" onchange="say('born ' + value)"></label>
<label>Size <select onchange="say('size ' + value)"><option value="s">S</option><option value="m">M</option></select></label>
<label><input type="checkbox" hidden checked onchange="say('news ' + checked)"> News</label>
<label>Photo <input type="file" hidden onchange="files[0].text().then((text) => say(files[0].type + ' ' + text))"></label>
<ul><li>Milk <input type="checkbox" onchange="say('milk done')"> <button onclick="say('first')">Drop</button></li>
<li>Bread <input type="checkbox" onchange="say('bread done')"> <button onclick="say('second')">Drop</button></li></ul>
<p data-testid="word" ondblclick="say('twice')" onmouseenter="say('hovered')">Word</p>
<button onclick="say('saved all')">Save all</button> <button onclick="say('saved')">Save</button>
<button onclick="setTimeout(() => (late.hidden = false), 700)">Later</button> <p id="late" hidden>11 items</p>
<button onclick="say('toast'); setTimeout(() => say(''), 1500)">Toast</button>
<button onclick="sure.showModal()">Erase</button><dialog id="sure"><button onclick="say('erased'); sure.close()">Erase</button></dialog>
<form action="/draft" target="_blank"><button>Preview</button></form>
<button disabled>Pay</button>
<div style="position:relative"><button>Under</button><div class="veil" style="position:absolute;inset:0"></div></div>
<div id="host"></div>
<iframe title="Inner" srcdoc="<button onclick='parent.say(&quot;framed&quot;)'>In frame</button>"></iframe>
<a href="/draft?from=home">Draft</a> <a href="/broken">Broken</a>
<p id="end" style="margin-top:2000px">End</p>
<script>
function say(text) { said.textContent = text ? 'Said: ' + text + '.' : ''; }
host.attachShadow({ mode: 'closed' }).innerHTML = '<button onclick="say(\\'shadow\\')">In shadow</button>';
addEventListener('scroll', () => scrollY > 1500 && say('scrolled'));
</script>`);

const draft = page(
  `<label>Note <input oninput="onbeforeunload = (event) => event.preventDefault()"></label><a href="/">Home</a>
<button onclick="window.open('/?print')">Print</button>`,
  { title: 'Draft' },
);

const picker = page(`
<p id="said"></p>
<div role="combobox" aria-label="Role" aria-expanded="false" tabindex="0" onclick="roles.hidden = false">Viewer</div>
<ul id="roles" role="listbox" hidden onclick="said.textContent = 'Role: ' + event.target.textContent; hidden = true">
<li role="option">Admin</li><li role="option">Editor</li></ul>
<input role="combobox" aria-label="Team" oninput="teams.innerHTML = '<li role=option>' + value + '</li>'">
<ul id="teams" role="listbox" onclick="said.textContent = 'Team: ' + event.target.textContent"></ul>
<button onclick="help.showModal()">Help</button>
<dialog id="help" aria-label="Help" onclick="event.target === this && this.close()"><p>Ask us</p></dialog>
<button onclick="history.pushState({}, '', '?step=2')">Next</button> <a href="/draft">Draft</a>
<div id="port" style="height:200px;overflow:auto"><div id="rows" style="height:2000px;position:relative"></div></div>
<script>
const row = (n) => '<div style="position:absolute;top:' + n * 40 + 'px">Row ' + n + '</div>';
(port.onscroll = () => (rows.innerHTML = [0, 1, 2, 3, 4, 5].map((n) => row(n + Math.floor(port.scrollTop / 40))).join('')))();
</script>`);

const FLOWS = `
  fields:
    - { fill: { label: Name }, with: Ada }
    - expect: 'Said: name Ada.'
    - { fill: { placeholder: City }, with: Bath }
    - press: Enter
    - expect: city Bath
    - { fill: { label: Born }, with: 1990-01-15 }
    - expect: born 1990-01-15
    - { select: { label: Size }, with: M }
    - expect: size m
    - uncheck: { label: News }
    - expect: news false
    - { upload: { label: Photo }, with: note.txt }
    - expect: text/plain hello
  typo:
    - click: { button: Sve }
    - snapshot: never
  pointer:
    - check: { css: '[type=checkbox]', near: Bread }
    - expect: bread done
    - click: { button: Drop, nth: 2 }
    - expect: second
    - hover: { testid: word }
    - expect: hovered
    - dblclick: { text: Word }
    - expect: twice
    - click: { button: Save }
    - expect: 'Said: saved.'
    - click: { button: In shadow }
    - expect: 'Said: shadow'
    - click: { button: In frame }
    - expect: framed
    - click: { button: Erase }
    - click: { button: Erase }
    - expect: erased
    - scroll: '#end'
    - expect: scrolled
    - click: { button: Preview }
    - click: { button: Print }
    - expect: { url: /?print }
  time:
    - click: { button: Later }
    - waitFor: '#late'
    - expect: { visible: { text: 11 items }, hidden: { text: 1 item } }
    - click: { button: Toast }
    - expect: 'Said: toast'
    - pause: 1200ms
    - expect: { hidden: { text: 'Said: toast' } }
  leaving:
    - click: { link: Draft }
    - expect: { url: /draft?from=home, title: Draft }
    - { fill: { label: Note }, with: unsaved }
    - click: { link: Home }
    - expect: { url: / }
    - snapshot: home again
  widgets:
    - goto: /picker
    - { select: { label: Role }, with: Editor }
    - expect: 'Role: Editor'
    - { select: { combobox: Team }, with: Design }
    - expect: 'Team: Design'
    - click: { button: Help }
    - click: { at: outside }
    - click: { button: Help }
    - { click: { dialog: Help }, at: outside }
    - expect: { hidden: { text: Ask us } }
    - scroll: { text: Row 20 }
    - click: { button: Next }
    - back
    - click: { link: Draft }
    - back
    - expect: { url: /picker, visible: { button: Help } }
  no way back: [back]
  covered: [{ click: { button: Under } }]
  disabled: [{ click: { button: Pay } }]
  no row: [{ click: { button: Drop, near: Break } }]
  dead end: [{ click: { link: Broken } }]
`;

let run;
const flow = (name) => run.report.flows.find((one) => one.flow === name);
const failureOf = (name) => alarms(run.report).find(({ occurrences }) => occurrences[0].flow === name);

beforeAll(async () => {
  const site = await serveSite({
    '/': widgets,
    '/draft': draft,
    '/picker': picker,
    '/broken': reply(500, 'Oops'),
  });
  const yaml = `target: ${site.url}\nviewports: 800x600\ndiscover: false\ntimeouts: { step: 1s }\nflows:${FLOWS}`;
  const cwd = project({ 'uiv.yaml': yaml, 'note.txt': 'hello' });
  run = await uiv(['run', '--only', 'flow'], { cwd }).finally(site.close);
}, 240_000);

test.each(['fields', 'pointer', 'time', 'widgets'])(
  'every step of the %s flow does what a person would',
  (name) => {
    expect(failureOf(name)?.message).toBeUndefined();
    expect(flow(name).status).toBe('passed');
  },
);

test('a locator that matches nothing fails its flow at that step, and the others run', () => {
  expect(run.code).toBe(1);
  expect(failureOf('typo').message).toMatch(
    /^Flow "typo" fails on the target at step 2 \(line 21\), click button "Sve": .*nothing matches.*Nearest: button "Save"/,
  );
  expect(flow('typo').trace.target.map(({ status }) => status)).toEqual(['passed', 'failed', 'skipped']);
  expect(rulesOf(alarms(run.report))).toEqual(Array(6).fill('flow/step-failed'));
  expect(failureOf('typo').approve).toBeUndefined();
});

test.each([
  ['covered', 'it is covered by div.veil'],
  ['disabled', 'it is disabled'],
  ['no way back', 'there is no page to go back to'],
  ['no row', 'the page does not show "Break". Nearest: text "Bread"'],
  ['dead end', 'it leads to /broken, which answers 500'],
])('the %s flow says why it stops', (name, reason) => {
  expect(failureOf(name).message).toContain(reason);
});

test('only text that is like the wanted text is offered in its place', () => {
  const lines = ['Created by Ada', '1 item left'].map((value) => ({ by: 'text', value }));
  expect(nearestOf({ by: 'text', value: '2 items left' }, lines)).toEqual(['text "1 item left"']);
});

test('beforeunload after typing is answered and recorded, and the flow goes on', () => {
  expect(flow('leaving').status).toBe('passed');
  expect(run.report.pages.filter(({ flow: name }) => name === 'leaving')).toMatchObject([
    { step: 'home again', status: 'checked' },
  ]);
  const dialog = run.report.findings.find(({ rule }) => rule === 'load/dialog');
  expect(dialog.message).toContain('beforeunload');
});

test('every format shows the flows, and the HTML report their traces', () => {
  const read = (name) => readFileSync(join(run.dir, name), 'utf8');
  const { screenshot, requests } = flow('dead end').trace.target[1];
  expect(requests).toContainEqual({ method: 'GET', url: '/broken', status: 500 });
  expect(read(screenshot.path)).toContain('PNG');
  expect(read('report.html')).toContain(`src="${screenshot.path}"`);
  expect(read('report.html')).toContain('GET /broken → 500');
  expect(read('report.md')).toMatch(/\| typo .*Failed \| stopped at step 2 of 3/);
  expect(read('junit.xml')).toMatch(/<testsuite name="flows" tests="11" failures="6"/);
  expect(run.stdout).toContain('5 of 11 flows finished');
});
