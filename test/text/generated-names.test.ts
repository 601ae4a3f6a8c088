import { expect, test } from 'vitest';
import { isGeneratedClass, stableClass, stableSelector } from '../../src/text/generated-names.js';

test.each([
  ['css-1i23nwm', undefined],
  ['css-vubbuv', undefined],
  ['css-hyum1k-MuiToolbar-root', 'MuiToolbar-root'],
  ['css-0', undefined],
  ['st-emotion-cache-6r37oo', undefined],
  ['css-dev-only-do-not-override-1m62vyb', undefined],
  ['e1f2g3h40', undefined],
  ['jss6', undefined],
  ['makeStyles-toolbar-12', 'makeStyles-toolbar'],
  ['sc-bdVaJa', undefined],
  ['kDmLxq', undefined],
  ['Card__Title-sc-1x2y3z-0', 'Card__Title'],
  ['svelte-1x2y3z', undefined],
  ['jsx-4b1c9e2a7d', undefined],
  ['_card_1x2y3_7', 'card'],
  ['Home_main__nLjiQ', 'Home_main'],
  ['page-module__E0kJGG__main', 'main'],
])('%s is generated, and its stable part is %s', (name, stable) => {
  expect([isGeneratedClass(name), stableClass(name)]).toEqual([true, stable]);
});

test.each(
  `card col-md-6 bg-indigo-600 MuiButton-root MuiGrid-grid-xs-12 MuiPaper-elevation1 Mui-selected card__title
  nav_item__label btn--size--large myButton isOpen navBar toDoList h1Title css-grid sc-header x-large`.split(
    /\s+/,
  ),
)('%s was written', (name) => {
  expect([isGeneratedClass(name), stableClass(name)]).toEqual([false, name]);
});

test.each([
  ['.price[data-v-7ba5bd90]:hover', '.price:hover'],
  ['h1.svelte-1x2y3z > b:where(.svelte-1x2y3z)', 'h1 > b'],
  ['@media (max-width: 959.95px) ._card_1x2y3_7 .jss6', '@media (max-width: 959.95px) .card *'],
  ['.css-1i23nwm.Mui-selected', '.Mui-selected'],
  ['.md\\:p-1\\.5', '.md\\:p-1\\.5'],
])('the selector %s was written as %s', (selector, written) => {
  expect(stableSelector(selector)).toBe(written);
});

test('a generated class gives way to the name of its element', () => {
  expect(stableSelector('.css-1i23nwm:hover svg', () => '.MuiButton-root')).toBe('.MuiButton-root:hover svg');
  expect(stableSelector('.jss6 > p', () => '<Sidebar>')).toBe('<Sidebar> > p');
});
