// Beside a real change, what a migration rebuilt to the same effect is not named as a cause.
import { expect, test } from 'vitest';
import { alarms, runSites } from '../support/cli.js';

const COLUMN = 'display: flex; flex-direction: column; min-height: 100vh';
const CONTENT = '<header>Lamps</header><main><h1>About</h1><h2>Visit</h2></main><footer>Quay Street</footer>';

const layout = (css, body) => `<!doctype html><html lang="en"><title>About</title>
<style>body { margin: 0 } main { flex: 1 } h2 { margin-top: 32px } footer { background: #eee } ${css}</style>${body}`;
const onBody = layout(`body { ${COLUMN} }`, CONTENT);
const onRoot = (css) =>
  layout(`.app { ${COLUMN} } ${css}`, `<div id="root"><div class="app">${CONTENT}</div></div>`);

test("a layout that went from the body to a framework's root, or back, is compared with itself", async () => {
  const { report } = await runSites({
    source: { '/margin': onBody, '/back': onRoot(''), '/direction': onBody },
    target: {
      '/margin': onRoot('h2 { margin-top: 36px }'),
      '/back': onBody.replace('32px', '40px'),
      '/direction': onRoot('.app { flex-direction: row }'),
    },
    routes: ['/margin', '/back', '/direction'],
    checks: { a11y: false },
  });
  const messagesOn = (route) => alarms(report, route).map(({ message }) => message);
  expect(messagesOn('/margin')).toEqual([expect.stringMatching(/^h2 "Visit": margin-top 32px → 36px/)]);
  expect(messagesOn('/back')).toEqual([expect.stringMatching(/^h2 "Visit": margin-top 32px → 40px/)]);
  expect(messagesOn('/direction')).toEqual([expect.stringMatching(/^div.app .*flex-direction column → row/)]);
});
