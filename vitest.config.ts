import { defineConfig } from 'vitest/config';
import { testGroups } from './test/support/groups.js';

const { unit, browser } = testGroups(import.meta.dirname);

export default defineConfig({
  test: {
    // Tests start browsers and servers, and share a small CI machine with each other.
    testTimeout: 120_000,
    hookTimeout: 300_000,
    // Much of a test is waiting, so a third worker fills two cores.
    maxWorkers: 3,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: unit,
          // To load src/ again for each file would take longer than the tests.
          isolate: false,
          setupFiles: ['test/support/next-file.ts', 'test/support/refuse-browsers.ts'],
        },
      },
      { extends: true, test: { name: 'browser', include: browser } },
    ],
  },
});
