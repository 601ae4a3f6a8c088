import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { RequestError } from '../../src/http/request.js';
import { projectPath } from '../../src/sources/source-map.js';
import { createSources } from '../../src/sources/sources.js';
import { project } from '../support/no-browser.js';

const APP = 'http://localhost:3000';
const PAGE = { headersFor: () => ({}), scripts: [`${APP}/assets/app.js`] };
// Column 1 is line 1 of a library, and column 11 is line 3 of the component.
const MAP = {
  version: 3,
  sources: ['../../node_modules/vue/index.js', '../../src/Cart.vue'],
  sourcesContent: [null, '<template></template>\n<style scoped>\n.total {\n  color: red;\n}\n</style>'],
  names: [],
  mappings: 'AAAA,UCEA',
};
const JSON_MAP = JSON.stringify(MAP);
const linked = (link) => `run()\n//# sourceMappingURL=${link}\n`;

function appWith(files, dir?) {
  const asked = [];
  const get = async (url) => {
    asked.push(url);
    const file = files[url.replace(APP, '')];
    if (file instanceof Error) throw file;
    const { text = file ?? '', ...more } = typeof file === 'object' ? file : {};
    return { status: file === undefined ? 404 : 200, headers: {}, body: Buffer.from(text), ...more };
  };
  return { asked, ...createSources({ appUrl: `${APP}/`, dir, get }) };
}

const errorAt = (file = 'app.js') => ({
  stack: `at a (${APP}/assets/${file}:1:2)\nat b (${APP}/assets/${file}:1:12)`,
});

describe("an error is traced past a library's frames, by a map", () => {
  test.each([
    ['that is linked', { '/assets/app.js': linked('m.json'), '/assets/m.json': JSON_MAP }],
    ['that is inline', { '/assets/app.js': linked(`data:application/json;base64,${btoa(JSON_MAP)}`) }],
    [
      'that a header names',
      { '/assets/app.js': { text: 'run()', headers: { sourcemap: '/m' } }, '/m': JSON_MAP },
    ],
    ['beside the file, with a BOM', { '/assets/app.js': 'run()', '/assets/app.js.map': `\uFEFF${JSON_MAP}` }],
    [
      'in sections',
      {
        '/assets/app.js': 'run()',
        '/assets/app.js.map': JSON.stringify({
          version: 3,
          sections: [{ offset: { line: 0, column: 0 }, map: MAP }],
        }),
      },
    ],
  ])('%s', async (_, files) => {
    expect(await appWith(files).ofError(errorAt(), PAGE)).toEqual({
      location: 'src/Cart.vue:3',
      stack: 'at a (node_modules/vue/index.js:1:1)\nat b (src/Cart.vue:3:1)',
    });
  });

  test('in the build folder, unless that holds another build', async () => {
    const dir = project({ 'dist/app.js': 'run()', 'dist/app.js.map': JSON_MAP });
    const tracedWith = (served) => appWith({ '/assets/app.js': served }, dir).ofError(errorAt(), PAGE);
    expect((await tracedWith('run()')).location).toBe('src/Cart.vue:3');
    expect(await tracedWith('walk()')).toBeUndefined();
  });
});

test.each([
  ['missing', undefined],
  ["a single-page app's fallback", '<!doctype html>'],
  ['cut short', JSON_MAP.slice(0, 50)],
  ['of another shape', '{"mappings":7}'],
  ['too large', { text: JSON_MAP, truncated: true }],
  ['refused', new RequestError('refused', 'the connection was refused')],
])('a map that is %s is asked for once, and traces nothing', async (_, map) => {
  const app = appWith({ '/assets/app.js': 'run()', '/assets/app.js.map': map });
  expect([await app.ofError(errorAt(), PAGE), await app.ofError(errorAt(), PAGE)]).toEqual([
    undefined,
    undefined,
  ]);
  expect(app.asked).toHaveLength(2);
});

test('another origin is not asked', async () => {
  const app = appWith({ '/assets/app.js': linked('http://localhost:3001/app.js.map') });
  await app.ofError({ stack: `${errorAt().stack}\nat c (http://localhost:3001/ad.js:1:1)` }, PAGE);
  expect(app.asked).toEqual([`${APP}/assets/app.js`]);
});

test('an app that does not answer is asked twice', async () => {
  const silent = new RequestError('timeout', 'no answer came');
  const app = appWith({ '/assets/a.js': silent, '/assets/b.js': silent, '/assets/c.js': silent });
  for (const file of ['a.js', 'b.js', 'c.js']) await app.ofError(errorAt(file), PAGE);
  expect(app.asked).toHaveLength(2);
});

test.each([
  ['webpack://shop/./src/a.js?1f2e', 'src/a.js'],
  ['webpack://@acme/shop/./src/a.js', 'src/a.js'],
  ['turbopack:///[project]/app/page.tsx', 'app/page.tsx'],
  ['file:///home/me/shop/src/a.scss', 'src/a.scss'],
])('%s is %s', (source, path) => {
  expect(projectPath(source, '/home/me/shop')).toBe(path);
});

describe('a style with no map', () => {
  const dir = project({
    'src/theme.scss':
      '\uFEFF// Cards\r\n.card {\r\n  &__title { color: $brand; }\r\n  .note {\r\n    color: red;\r\n    @media (min-width: 600px) {\r\n      color: blue;\r\n    }\r\n  }\r\n}\r\n.btn {\r\n  @include round;\r\n}',
    'src/A.vue':
      '<template><p/></template>\n<style scoped>\n.title { color: red }\n.twin { color: red }\n</style>',
    'src/B.vue': '<style scoped>\n.title { color: tan }\n.twin { color: red }\n</style>',
    'src/Home.module.css': '.main {\n  color: red;\n}',
    'src/broken.css': '.btn { color',
    'dist/copy.css': '.only-built {\n  color: red;\n}',
  });
  const built = (selector, more = {}) => ({
    url: `${APP}/assets/index-CMZWxudl.css`,
    line: 1,
    column: 9,
    selectors: [selector],
    conditions: [],
    properties: ['color'],
    property: 'color',
    value: 'red',
    ...more,
  });

  test.each([
    ['.card__title', {}, 'src/theme.scss:3'],
    ['.card .note', {}, 'src/theme.scss:5'],
    ['.card .note', { conditions: ['(width>=600px)'] }, 'src/theme.scss:7'],
    ['.btn', {}, 'src/theme.scss:12'],
    ['.title[data-v-7c4a4c96]', {}, 'src/A.vue:3'],
    ['.title[data-v-7c4a4c96]', { value: 'tan' }, 'src/B.vue:2'],
    ['._main_1r9vx_1', {}, 'src/Home.module.css:2'],
    ['.Home_main__nLjiQ', {}, 'src/Home.module.css:2'],
    ['.twin', { url: undefined, devFile: `${dir}/src/B.vue?vue&type=style&lang.css` }, 'src/B.vue:3'],
    ['.twin', {}, undefined],
    ['.only-built', {}, undefined],
    ['.main', { url: `${APP}/plain.css` }, undefined],
  ])('%s with %o is found at %s', async (selector, more, location) => {
    expect(await appWith({}, dir).ofStyle(built(selector, more), PAGE)).toBe(location);
  });

  test("is found in a script's map where the app has no folder", async () => {
    const app = appWith({ '/assets/app.js': 'run()', '/assets/app.js.map': JSON_MAP });
    expect(await app.ofStyle(built('.total[data-v-7c4a4c96]'), PAGE)).toBe('src/Cart.vue:4');
  });
});

test("a style in Next's development sheet is traced to a package of the workspace, not to an installed one", async () => {
  const rule = '.buy {\n  color: red;\n}';
  const root = project({
    'apps/web/package.json': { dependencies: { ui: '*', kit: '1' } },
    'packages/ui/ui.css': rule,
    'node_modules/kit/kit.css': rule,
  });
  mkdirSync(join(root, 'apps/web/node_modules'));
  symlinkSync(join(root, 'packages/ui'), join(root, 'apps/web/node_modules/ui'), 'junction');
  const built = {
    url: `${APP}/_next/static/css/app/layout.css?v=1`,
    line: 6,
    column: 3,
    selectors: ['.buy'],
    conditions: [],
    property: 'color',
    properties: ['color'],
    value: 'red',
  };
  expect(await appWith({}, join(root, 'apps/web')).ofStyle(built, PAGE)).toBe('../../packages/ui/ui.css:2');
});
