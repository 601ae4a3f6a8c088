import { defineConfig } from 'vitest/config';
import { testGroups } from './test/support/groups.js';

const { unit, browser } = testGroups(import.meta.dirname);
const isTable = (file: string) => file.startsWith('test/rules/');

const withoutBrowser = (name: string, include: string[], setupFiles: string[]) => ({
  extends: true as const,
  test: { name, include, isolate: false, setupFiles: [...setupFiles, 'test/support/refuse-browsers.ts'] },
});

export default defineConfig({
  test: {
    // Tests start browsers and servers, and share a small CI machine with each other.
    testTimeout: 120_000,
    hookTimeout: 300_000,
    // Much of a test is waiting, so a third worker fills two cores.
    maxWorkers: 3,
    projects: [
      withoutBrowser(
        'unit',
        unit.filter((file) => !isTable(file)),
        ['test/support/fresh-modules.ts'],
      ),
      // The tables keep no state, and to load the checks again for each would triple their time.
      withoutBrowser('unit-rules', unit.filter(isTable), []),
      { extends: true, test: { name: 'browser', include: browser } },
    ],
  },
});
