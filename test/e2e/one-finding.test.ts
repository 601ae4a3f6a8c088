// One edit that shows in several places, widths or actions is one finding.
import { expect, test } from 'vitest';
import { alarms, runSites } from '../support/cli.js';
import { page } from '../support/site.js';

const manual = (version) =>
  page(
    ['intro', 'howto']
      .map((topic) => `<p><a href="https://docs.test/${version}/${topic}/">${topic}</a></p>`)
      .join(''),
  );

const fluid = (size) =>
  page('<h2>Opening hours</h2>', {
    head: `<style>h2 { font-size: ${size} }
@media (min-width: 600px) { main { padding: 1px } } @media (min-width: 700px) { main { padding: 2px } }</style>`,
  });

const menu = (script) =>
  page(
    ['Tea', 'Pots']
      .map((name) => `<p><a class="${name}" href="#" onclick="${script}; return false">${name}</a></p>`)
      .join(''),
  );

const form = (required) =>
  page(
    `<form>${['Name', 'Town'].map((name) => `<label>${name} <input name="${name}" ${required}></label>`).join('')}</form>`,
  );

/** Only the source's first link has a script, and all have one name. */
const namesakes = (script) =>
  page(`<p><a class="logo" href="#" ${script}>More</a> about us</p>
<p>The menu: <a class="menu" href="#" onclick="this.after(' Tea'); return false">More</a></p>`);

test('links, fields, widths and clicks that changed together', async () => {
  const source = {
    '/links': manual('4.2'),
    '/fluid': fluid('30px'),
    '/focus': menu('0'),
    '/form': form('required'),
    '/namesakes': namesakes('onclick="return false"'),
  };
  const target = {
    '/links': manual('5.2'),
    '/fluid': fluid('calc(10px + 1vw)'),
    '/focus': menu('this.blur()'),
    '/form': form(''),
    '/namesakes': namesakes(''),
  };
  const { report } = await runSites(
    { source, target, routes: Object.keys(source), viewports: ['500x400', '800x400'] },
    { flags: ['--only', 'visual,content,forms,media,explore'] },
  );
  const rulesOn = (route) => alarms(report, route).map(({ rule }) => rule);
  expect(rulesOn('/links')).toEqual(['content/link']);
  expect(rulesOn('/fluid')).toEqual(['visual/style']);
  expect(rulesOn('/focus')).toEqual(['content/focus']);
  expect(rulesOn('/form')).toEqual(['forms/constraint']);
  expect(alarms(report, '/namesakes').filter(({ message }) => message.includes('Tea'))).toEqual([]);
});
