import { expect, it } from 'vitest';
import { fillRoutePattern, parametersOf, parseRoutePattern } from '../../src/url/route-pattern.js';

it.each([
  ['/a/:id/b', { id: '1' }, '/a/1/b'],
  ['/a/$id', { id: '1' }, '/a/1'],
  ['/post-[id].html', { id: '1' }, '/post-1.html'],
  ['/[id=integer]', { id: '1' }, '/1'],
  ['/#/user/:id', { id: '1' }, '/#/user/1'],
  ['/a/:id?tab=b', { id: '1' }, '/a/1?tab=b'],
  ['/[...slug]', { slug: 'a/b' }, '/a/b'],
  ['/:id', { id: 'a/b?c#d 5% %20é' }, '/a%2Fb%3Fc%23d 5%25 %20é'],
  ['/[[lang]]/a', {}, '/a'],
  ['/a/[[...rest]]', {}, '/a'],
  ['/[[lang]]', {}, '/'],
  ['/[[lang]]-a', {}, '/-a'],
  ['/a/:id?/b', {}, '/a/b'],
  ['/a/:id', {}, undefined],
])('fills %s with %j', (pattern, values, path) => {
  expect(fillRoutePattern(parseRoutePattern(pattern), new Map(Object.entries(values)))).toBe(path);
});

it.each(['/wiki/Special:Search', '/a?filter[size]=m&b=/:c', '/price/$5', '/a[1]', '/at/10:30'])(
  'finds no parameter in %s',
  (path) => {
    expect(parametersOf(parseRoutePattern(path))).toEqual([]);
    expect(fillRoutePattern(parseRoutePattern(path), new Map())).toBe(path);
  },
);
