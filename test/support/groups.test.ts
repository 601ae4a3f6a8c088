import { expect, test } from 'vitest';
import { testGroups } from './groups.js';
import { project } from './no-browser.js';

test('a file is in the browser group by what it imports, also through a helper', () => {
  const importing = (name) => `import {\n  some,\n} from '${name}';\n`;
  const { unit, browser } = testGroups(
    project({
      'test/support/no-browser.ts': "export * from './cli.js';\n",
      'test/area/helper.ts': importing('../support/cli.js'),
      'test/area/by-helper.test.ts': importing('./helper.js'),
      'test/area/by-port.test.ts': importing('../../src/browser/launch.js'),
      'test/area/command.test.ts': importing('../support/no-browser.js'),
      'test/pure.test.ts': importing('../src/url/url.js'),
    }),
  );
  expect(new Set(browser)).toEqual(new Set(['test/area/by-helper.test.ts', 'test/area/by-port.test.ts']));
  expect(new Set(unit)).toEqual(new Set(['test/area/command.test.ts', 'test/pure.test.ts']));
});
