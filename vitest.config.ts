import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Tests start browsers and servers, and share a small CI machine with each other.
    testTimeout: 120_000,
    hookTimeout: 300_000,
    // Much of a test is waiting, so a third worker fills two cores.
    maxWorkers: 3,
  },
});
