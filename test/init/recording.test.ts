import { expect, test } from 'vitest';
import { init } from '../../src/init/init.js';
import { project, uiv } from '../support/cli.js';
import { page, serveSite } from '../support/site.js';

test('a converted recording plays', async () => {
  const site = await serveSite({
    '/': page(`<form action="/done"><label>Name <input id="name" name="name"></label>
<select id="size" name="size" aria-label="Size"><option value="s">Small<option value="l">Large</select>
<button><span>Order</span></button></form>`),
    '/done': page('<p class="thanks">Thanks</p>'),
  });
  const steps = [
    { type: 'setViewport', width: 800, height: 600 },
    { type: 'navigate', url: `${site.url}/` },
    { type: 'click', selectors: [['aria/Name'], ['#name']], offsetX: 3, offsetY: 3 },
    { type: 'change', value: 'Ada', selectors: [['aria/Name'], ['#name']] },
    { type: 'click', selectors: [['aria/Size'], ['#size']] },
    { type: 'change', value: 'l', selectors: [['aria/Size'], ['#size']] },
    {
      type: 'click',
      selectors: [
        ['aria/Order', 'aria/[role="generic"]'],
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
  expect(report.flows.map(({ status }) => status)).toEqual(['passed']);
  expect(site.requests).toContain('GET /done?name=Ada&size=l');
});
