// uiv keeps axe from the elements that cannot break a rule. It must find what axe alone finds.
import axe from 'axe-core';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchChromium } from '../../scripts/launch-chromium.mjs';
import { agentScript, ask, loadAxe, startScript } from '../../src/capture/agent.js';
import { page } from '../support/site.js';

const RULES = ['color-contrast', 'target-size'];
const TAGS = ['wcag2aa', 'wcag22aa'];

let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser?.close());

const size = fc.constantFrom(0, 8, 16, 22, 23, 24, 25, 40, 90);
const piece = fc
  .record({
    html: fc.constantFrom(
      '<button STYLE>Go</button>',
      '<button STYLE><i style="display: block; height: 30px">Go</i></button>',
      '<a href="/HREF" STYLE>Go</a>',
      '<div><a href="/HREF" STYLE>Go on and on</a></div>',
      '<a href="/HREF" STYLE><span tabindex="0" role="button">Go</span></a>',
      '<input type="checkbox" STYLE>',
      '<input value="Go" STYLE>',
      '<span role="button" tabindex="0" STYLE>Go</span>',
      '<span STYLE>Go</span>',
      '<div STYLE></div>',
      '<div STYLE><template shadowrootmode="open"><slot></slot><button>Go</button></template>Go</div>',
    ),
    width: size,
    height: size,
    margin: fc.constantFrom(-14, -6, 0, 0, 1, 2, 4, 8, 20),
    more: fc.constantFrom(
      '',
      'display: block',
      'display: inline-block',
      'position: relative; top: 9px',
      'position: absolute',
      'color: #999',
      'background: #333',
    ),
  })
  .map(({ html, width, height, margin, more }) =>
    html.replace('STYLE', `style="width: ${width}px; height: ${height}px; margin: ${margin}px; ${more}"`),
  );

const groupsOf = (seed) =>
  fc
    .sample(fc.array(piece, { minLength: 2, maxLength: 4 }), { seed, numRuns: 150 })
    .map((pieces) => `<section>${pieces.map((one, at) => one.replace('HREF', at)).join('')}</section>`);

const CSS = 'section { width: 90px; margin: 50px } button, input { padding: 0; border: 0 }';

test.each([1, 2, 3])('on random controls, from seed %i', async (seed) => {
  const tab = await browser.newPage();
  await tab.setContent(page(groupsOf(seed).join(''), { head: `<style>${CSS}</style>` }));
  await tab.evaluate(axe.source);
  const { violations } = await tab.evaluate(`axe.run(document, ${JSON.stringify({ runOnly: RULES })})`);

  await tab.evaluate(agentScript());
  await tab.evaluate(startScript({ appUrl: 'http://localhost', clockMs: 0 }));
  await ask(tab, 'advance', { awaitLoad: false, channels: 'ignore' });
  await ask(tab, 'read', { mask: [], visible: [] });
  await loadAxe(tab);
  const spared = await ask(tab, 'audit', { tags: TAGS, onlyRules: RULES, skipRules: [], exclude: [] });

  expect(violations.map(({ id }) => id)).toEqual(RULES);
  expect(spared.map(({ elements }) => elements.map(({ selector }) => selector))).toEqual(
    violations.map(({ nodes }) => nodes.map(({ target }) => target.flat().join(' >>> '))),
  );
});
