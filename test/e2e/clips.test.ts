// A clip shows outside the box that it is set on, or not at all.
import { beforeAll, expect, test } from 'vitest';
import { alarms, runSites } from '../support/cli.js';
import { page } from '../support/site.js';

const CARD = '<div style="box-shadow: 0 4px 12px #0008; height: 80px">Card</div>';
const ITEMS = '<li class="ID">One</li><li class="ID">Two</li><li class="ID">Three</li>';
const CUT = {
  shadow: `<div class="ID" style="width: 200px">${CARD}</div>`,
  bullets: '<ul class="ID" style="padding: 0; margin-left: 40px"><li>One</li><li>Two</li></ul>',
  numbers: `<ol>${ITEMS}</ol>`,
  badge:
    '<p class="ID" style="position: relative; width: 80px">Cart <span style="position: absolute; right: -8px; top: -8px; background: #fc0; padding: 2px 6px">3</span></p>',
  letters: '<h2 class="ID" style="line-height: 0.7">Shipping by jetty</h2>',
  underline:
    '<style>.ID::after { content: ""; position: absolute; left: 0; bottom: -6px; width: 60px; height: 3px; background: #c00 }</style><h2 class="ID" style="position: relative">Lamps</h2>',
  baseline: '<p>Go <span class="ID" style="display: inline-block">there</span> now</p>',
  floats: '<div class="ID"><p>Before</p><p style="float: left">Inside</p></div><p>After</p>',
  wrapping:
    '<b style="float: left; height: 50px; width: 80px">New</b><div class="ID"><p style="margin: 0">One</p><p>Two</p><p>Three</p></div>',
  margins: '<p>Before</p><div class="ID"><p>Inside</p></div><p>After</p>',
};
const styled = (id, body, css) =>
  page(body.replaceAll('ID', id), { head: `<style>.${id} { ${css} }</style>` });
const cutPages = (css) =>
  Object.fromEntries(Object.entries(CUT).map(([id, body]) => [`/${id}`, styled(id, body, css)]));
const BESIDE = `<p class="ID">Lamps</p><div style="margin-top: 80px; width: 200px">${CARD}</div>`;
const spaced = (breaks) => `<div class="ID"><div>Lamps</div>${breaks}<div>Shades</div></div>`;

let report;
beforeAll(async () => {
  const source = {
    ...cutPages(''),
    '/freed': styled('freed', CUT.shadow, 'overflow: hidden'),
    '/wrapped': page(`<div style="width: 200px">${CARD}</div>`),
    '/idle': styled('idle', BESIDE, ''),
    '/around': styled('around', spaced('<br>'), ''),
    '/elsewhere': styled('elsewhere', BESIDE, ''),
  };
  const target = {
    ...cutPages('overflow: hidden'),
    '/freed': styled('freed', CUT.shadow, ''),
    '/wrapped': styled(
      'wrapped',
      `<div style="width: 200px"><div class="ID">${CARD}</div></div>`,
      'overflow: clip',
    ),
    '/idle': styled('idle', BESIDE, 'overflow: hidden'),
    '/around': styled('around', spaced('<br><br><br>'), 'overflow: hidden'),
    '/elsewhere': styled(
      'elsewhere',
      BESIDE.replace('height:', 'mask-image: linear-gradient(#000, #0000); height:'),
      'overflow: hidden',
    ),
  };
  ({ report } = await runSites({ source, target, routes: Object.keys(source), checks: { a11y: false } }));
});

const messagesOn = (route) => alarms(report, route).map(({ message }) => message);

test.each(Object.keys(CUT))('a new clip is named for what it did to the %s', (id) => {
  // It is the same change on each page, so one finding lists all their rules.
  expect(alarms(report, `/${id}`).map(({ details }) => details.list)).toEqual([
    expect.stringMatching(`overflow visible → hidden \\(\\.${id}, `),
  ]);
});

test('a clip that is gone, or that a new wrapper brought, is named', () => {
  expect(messagesOn('/freed')).toEqual([expect.stringContaining('overflow hidden → visible')]);
  expect(messagesOn('/wrapped')).toEqual([expect.stringContaining('overflow visible → clip')]);
});

test('a clip that cuts nothing is no finding, and is not blamed for a change elsewhere', () => {
  expect(messagesOn('/idle')).toEqual([]);
  expect(messagesOn('/elsewhere')).toEqual([expect.not.stringContaining('overflow')]);
  expect(messagesOn('/around')).toEqual([expect.not.stringContaining('overflow')]);
});
