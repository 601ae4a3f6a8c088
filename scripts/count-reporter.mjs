// A vitest reporter that writes the counts for test.mjs. Vitest's own leave out failures outside a test.
import { writeFileSync } from 'node:fs';

export default class CountReporter {
  onTestRunEnd(modules, unhandledErrors) {
    const states = modules.flatMap((module) =>
      [...module.children.allTests()].map((test) => test.result().state),
    );
    const count = (wanted) => states.filter((state) => state === wanted).length;
    // A file that cannot load, or a file or suite whose hook threw.
    const broken = modules
      .flatMap((module) => [module, ...module.children.allSuites()])
      .filter((suite) => suite.errors().length > 0);
    const counts = {
      passed: count('passed'),
      failed: count('failed') + broken.length + unhandledErrors.length,
    };
    writeFileSync(process.env.UIV_TEST_COUNTS, JSON.stringify(counts));
  }
}
