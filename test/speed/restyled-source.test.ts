// A source that differs from the target in styles alone is spared most of axe's rules.
import { expect, test } from 'vitest';
import { runSites } from '../support/cli.js';
import { page } from '../support/site.js';

const BODY = `<p class="hint">Ships on Monday</p>
<img class="seal" width="40" height="40" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">`;

async function audit(sourceCss, targetCss) {
  const siteWith = (css) => ({
    '/': page(BODY, { head: '<link rel="stylesheet" href="/app.css">' }),
    '/app.css': css,
  });
  const { report } = await runSites(
    { source: siteWith(sourceCss), target: siteWith(targetCss), routes: ['/'] },
    { flags: ['--only', 'a11y'] },
  );
  const { a11yScore, sourceA11yScore } = report.pages[0].measures;
  return {
    scores: [sourceA11yScore, a11yScore],
    changes: Object.fromEntries(report.findings.map(({ rule, change }) => [rule, change])),
  };
}

test('a fault of the markup is old, and the source is scored on a contrast that the target has fixed', async () => {
  expect(await audit('.hint { color: #bbb }', '.hint { color: #333 }')).toEqual({
    scores: [77, 85],
    changes: { 'a11y/image-alt': 'existing', 'a11y/color-contrast': 'fixed' },
  });
});

test('a contrast that only the target misses is new', async () => {
  const { changes } = await audit('.hint { color: #333 }', '.hint { color: #bbb }');
  expect(changes).toEqual({ 'a11y/image-alt': 'existing', 'a11y/color-contrast': 'new' });
});

test('a faulty element counts only on the app that shows it', async () => {
  const hidden = '.seal { display: none }';
  expect(await audit(hidden, '')).toEqual({ scores: [100, 85], changes: { 'a11y/image-alt': 'new' } });
  expect(await audit('', hidden)).toEqual({ scores: [85, 100], changes: { 'a11y/image-alt': 'fixed' } });
});
