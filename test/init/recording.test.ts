import { expect, test } from 'vitest';
import { init } from '../../src/init/init.js';
import { project, uiv } from '../support/cli.js';
import { page, serveSite } from '../support/site.js';

test('a converted recording plays', async () => {
  const site = await serveSite({
    '/': page(`<form action="/done"><label>Name <input id="name" name="name"></label>
<select id="size" name="size" aria-label="Size"><option value="s">Small<option value="l">Large</select>
<input id=":r4:" name="note" placeholder="Any wishes"><input type="hidden" name="at">
<canvas width="200" height="60" style="display: block" onclick="parentNode.at.value = Math.round(event.offsetX / 10)"></canvas>
<button style="text-transform: uppercase"><span>Order</span></button></form>`),
    '/done': page('<p class="thanks">Thanks</p>'),
  });
  const steps = [
    { type: 'setViewport', width: 800, height: 600 },
    { type: 'navigate', url: `${site.url}/` },
    { type: 'click', selectors: [['aria/Name'], ['#name']], offsetX: 3, offsetY: 3 },
    { type: 'change', value: 'Ada', selectors: [['aria/Name'], ['#name']] },
    { type: 'click', selectors: [['aria/Size'], ['#size']] },
    { type: 'change', value: 'l', selectors: [['aria/Size'], ['#size']] },
    { type: 'click', selectors: [['aria/Any wishes'], ['#\\:r9\\:']] },
    { type: 'change', value: 'Ice', selectors: [['aria/Any wishes'], ['#\\:r9\\:']] },
    { type: 'waitForElement', selectors: ['#name'], properties: { value: 'Ada' } },
    { type: 'waitForElement', selectors: ['form > input:not([type])'], operator: '==', count: 1 },
    { type: 'waitForElement', selectors: ['input:not([type])'], count: 2 },
    {
      type: 'click',
      selectors: [['canvas'], ['xpath//html/body/main/form/canvas']],
      offsetX: 150.4,
      offsetY: 20,
    },
    {
      type: 'click',
      selectors: [
        ['aria/ORDER', 'aria/[role="generic"]'],
        ['span'],
        ['xpath//html/body/main/form/button/span'],
      ],
      assertedEvents: [{ type: 'navigation', url: `${site.url}/done?name=Ada&size=l` }],
    },
    { type: 'waitForElement', selectors: ['.thanks'] },
  ];
  const cwd = project({ 'order.json': { title: 'Order', steps } });
  await init(cwd, { from: 'order.json' });
  const { report } = await uiv(['run', '--only', 'flow'], { cwd });
  site.close();
  expect(report.flows[0].trace.target.flatMap(({ reason }) => reason ?? [])).toEqual([]);
  expect(report.flows.map(({ status }) => status)).toEqual(['passed']);
  expect(site.requests).toContain('GET /done?name=Ada&size=l&note=Ice&at=15');
});
