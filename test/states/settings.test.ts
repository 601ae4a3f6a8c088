import { expect, test } from 'vitest';
import { pageJobsOf } from '../../src/jobs/plan.js';
import { loadScenario } from '../../src/scenario/load.js';
import { fileNameOf } from '../../src/store/file-name.js';
import { scenarioOf } from '../support/captures.js';

const route = { path: '/', priority: 'medium' } as const;

async function namesOf(emulate) {
  const scenario = await scenarioOf({ emulate, viewports: ['800x600'] });
  return pageJobsOf(scenario, route).map(({ place }) => fileNameOf(place));
}

test('a list adds a page for each other combination, and leaves the first its name', async () => {
  const [first, ...others] = await namesOf({
    colorScheme: ['Light', 'dark', 'dark'],
    locale: ['en_GB', 'de'],
  });
  expect([first]).toEqual(await namesOf({ colorScheme: 'light', locale: 'en-GB' }));
  expect(others.map((name) => name.split('_')[2])).toEqual(['de', 'dark', 'dark-de']);
});

test('dark mode is no state where pages are dark at rest', async () => {
  const hasDark = async (colorScheme) => (await scenarioOf({ emulate: { colorScheme } })).checks.media.dark;
  expect([await hasDark('light'), await hasDark('dark'), await hasDark(['light', 'dark'])]).toEqual([
    true,
    false,
    false,
  ]);
});

test.each([
  [{ locale: ['en', 'english'] }, /english.* is not a language tag/],
  [{ colorScheme: ['light', 'sepia'] }, /sepia/],
  [{ locale: [] }, /locale/],
])('refuses %j', async (emulate, message) => {
  await expect(scenarioOf({ emulate })).rejects.toThrow(message);
});

test('UIV_SKIP turns off the checks that nothing names', async () => {
  const generated = { target: 'http://localhost:3000', checks: { links: true } };
  const env = { UIV_SKIP: 'Media, a11y,links,load,visual' };
  const { checks } = await loadScenario(undefined, { generated, env, flags: { visual: true } });
  const named = ['media', 'a11y', 'links', 'load', 'visual'] as const;
  expect(named.filter((name) => checks.enabled.includes(name))).toEqual(['links', 'load', 'visual']);
});
