// Requests whose end Chromium does not tell the page. Each would hold up every visit, and be listed as still open.
import { expect, test } from 'vitest';
import { runSites } from '../support/cli.js';
import { json, page, reply } from '../support/site.js';

const running = (code) => page(`<p>Beans</p><script>${code}</script>`);

const PAGES = {
  '/font': page('<p>Beans</p>', {
    head: '<style>@font-face { font-family: Own; src: url(/own.woff2) } h1 { font-family: Own }</style>',
  }),
  '/shared-worker': running("new SharedWorker('/idle.js')"),
  '/lost-shared-worker': running("new SharedWorker('/lost.js')"),
  '/terminated-worker': running("new Worker('/idle.js').terminate()"),
  '/worklet': running("new AudioContext().audioWorklet.addModule('/idle.js')"),
};
const FILES = {
  '/own.woff2': reply(200, 'wOF2', { 'content-type': 'font/woff2' }),
  '/idle.js': '',
  '/asking.js': "fetch('/slow'); setTimeout(() => postMessage('Asked'), 50)",
  '/slow': json({}, 200, 600),
};
const ENDS_ITS_WORKER = running("new Worker('/asking.js').onmessage = ({ target }) => target.terminate()");

test.each([
  ['plain', {}, { ...PAGES, '/terminated-call': ENDS_ITS_WORKER }],
  ['intercepted', { thirdParty: 'block' }, PAGES],
])('no request of a font or a worker stays open, where requests are %s', async (_, network, pages) => {
  const { report } = await runSites(
    { target: { ...pages, ...FILES }, routes: Object.keys(pages), network },
    { flags: ['--only', 'network'] },
  );
  expect(report.pages).toHaveLength(Object.keys(pages).length);
  expect(JSON.stringify(report).match(/Still open[^"]*/g)).toBeNull();
});
