import { expect, test } from 'vitest';
import { asAuthored } from '../../src/model/index.js';

test.each([
  ['.buy &:hover', '.buy:hover'],
  ['@media (hover: hover) .buy &:hover &:hover', '@media (hover: hover) .buy:hover'],
  ['@media (prefers-color-scheme: dark) .night .night', '@media (prefers-color-scheme: dark) .night'],
  ['::placeholder ::placeholder', '::placeholder'],
  ['.list .list', '.list .list'],
  ['.card & h3', '.card & h3'],
  ['a, button &:focus', 'a, button &:focus'],
])('the nested rule %s is named %s', (rule, name) => {
  expect(asAuthored({ rule }).rule).toBe(name);
});
