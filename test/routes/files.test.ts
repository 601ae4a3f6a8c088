import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readFileRoutes } from '../../src/routes/sources/files.js';
import { project } from '../support/no-browser.js';

/** Each file with its route, or with null where it is no page. */
const TREES = {
  next: {
    'app/page.tsx': '/',
    'app/layout.tsx': null,
    'app/(shop)/cart/page.jsx': '/cart',
    'app/blog/[slug]/page.tsx': '/blog/[slug]',
    'app/blog/[slug]/loading.tsx': null,
    'app/docs/[...parts]/page.ts': '/docs/[...parts]',
    'src/app/ignored/page.tsx': null,
    'src/pages/README.md': null,
    'app/shop/[[...filters]]/page.js': '/shop/[[...filters]]',
    'app/dashboard/@team/members/page.tsx': '/dashboard/members',
    'app/feed/(..)photo/[id]/page.tsx': null,
    'app/_parts/card/page.tsx': null,
    'app/%5Fstatus/page.tsx': '/_status',
    'app/rss/route.ts': null,
    'src/pages/about.tsx': '/about',
    'src/pages/team/index.js': '/team',
    'src/pages/team/[id].js': '/team/[id]',
    'src/pages/_app.tsx': null,
    'src/pages/404.tsx': null,
    'src/pages/api/users.ts': null,
    'src/pages/about.test.tsx': null,
  },
  nuxt: {
    'pages/index.vue': '/',
    'pages/(marketing)/about.vue': '/about',
    'pages/users-[group]/[id].vue': '/users-[group]/[id]',
    'pages/list/[[page]].vue': '/list/[[page]]',
    'pages/docs/[...slug].vue': '/docs/[...slug]',
    'pages/parent/child.vue': '/parent/child',
    'pages/map.client.vue': '/map',
    'pages/-draft.vue': null,
    'pages/old/_id.vue': '/old/:id',
    'app/pages/contact.vue': '/contact',
    'components/card.vue': null,
  },
  '@sveltejs/kit': {
    'src/routes/+page.svelte': '/',
    'src/routes/+layout.svelte': null,
    'src/routes/(app)/item/[id=integer]/+page@(app).svelte': '/item/[id=integer]',
    'src/routes/[[lang]]/home/+page.svelte': '/[[lang]]/home',
    'src/routes/files/[...path]/+page.svelte': '/files/[[...path]]',
    'src/routes/a[x+3f]/+page.svelte': '/a%3F',
    'src/routes/feed/+server.js': null,
    'src/routes/about/Card.svelte': null,
  },
  '@remix-run/react': {
    'app/root.tsx': null,
    'app/routes/_index.tsx': '/',
    'app/routes/concerts._index.tsx': '/concerts',
    'app/routes/concerts.$city.tsx': '/concerts/:city',
    'app/routes/concerts_.mine.tsx': '/concerts/mine',
    'app/routes/_auth.tsx': null,
    'app/routes/_auth.login.tsx': '/login',
    'app/routes/($lang).categories.tsx': '/:lang?/categories',
    'app/routes/files.$.tsx': '/files/[...splat]',
    'app/routes/v1[.]0.tsx': '/v1.0',
    'app/routes/app.projects/route.tsx': '/app/projects',
    'app/routes/app.projects/card.tsx': null,
    'app/routes/admin.client.tsx': '/admin/client',
    'app/routes/admin.server.$id.tsx': '/admin/server/:id',
    'app/routes/session.server.ts': null,
  },
  astro: {
    'src/pages/index.astro': '/',
    'src/pages/posts/first.md': '/posts/first',
    'src/pages/[lang]-[version]/info.astro': '/[lang]-[version]/info',
    'src/pages/docs/[...path].astro': '/docs/[[...path]]',
    'src/pages/_hidden/page.astro': null,
    'src/pages/404.astro': null,
    'src/pages/feed.xml.js': null,
  },
  gatsby: {
    'src/pages/index.js': '/',
    'src/pages/products/{Product.slug}.js': '/products/[slug]',
    'src/pages/404.js': null,
  },
  react: { 'src/pages/About.jsx': null },
};

const withEmptyFiles = (tree) => Object.fromEntries(Object.keys(tree).map((name) => [name, '']));
const pagesOf = (dir, tree) =>
  Object.fromEntries(Object.entries(tree).flatMap(([name, path]) => (path ? [[join(dir, name), path]] : [])));
const byFile = (routes) => Object.fromEntries(routes.map(({ path, files }) => [files[0], path]));

test.each(Object.entries(TREES))('the pages of a project that depends on %s', async (name, tree) => {
  const dir = project({ ...withEmptyFiles(tree), 'package.json': { dependencies: { [name]: '*' } } });
  expect(byFile(await readFileRoutes({ dir }))).toEqual(pagesOf(dir, tree));
});

test("a static folder's pages, nearest to the root first", async () => {
  const tree = {
    'a/b/deep.htm': '/a/b/deep.htm',
    'index.html': '/',
    'docs/index.html': '/docs/',
    '100% [new].html': '/100%25 %5Bnew%5D.html',
    '404.html': null,
    'site.css': null,
    'node_modules/x/index.html': null,
    '.uiv/report.html': null,
  };
  const dir = project(withEmptyFiles(tree));
  const routes = await readFileRoutes({ static: dir });
  expect(byFile(routes)).toEqual(pagesOf(dir, tree));
  expect([routes[0].path, routes.at(-1).path]).toEqual(['/', '/a/b/deep.htm']);
});

const VITE = {
  'vite.config.ts': "import VueRouter from 'vue-router/vite'; export default { plugins: [VueRouter()] };",
};

test.each([
  [
    "Next's pageExtensions",
    'next',
    {
      'next.config.mjs':
        "const own = ['page.tsx']; export default withMDX({ pageExtensions: [...own, 'mdx'] });",
    },
    {
      'pages/about.page.tsx': '/about',
      'pages/team/index.page.tsx': '/team',
      'pages/post.mdx': '/post',
      'pages/_app.page.tsx': null,
      'pages/team/Card.tsx': null,
      'app/shop/page.page.tsx': '/shop',
      'app/draft/page.tsx': null,
    },
  ],
  [
    "a plugin's Markdown pages in Next",
    'next',
    { 'package.json': { dependencies: { next: '15', nextra: '3' } } },
    { 'pages/guide.mdx': '/guide', 'src/pages/home/ui/HomePage.tsx': null },
  ],
  [
    "Nuxt's layers",
    'nuxt',
    {
      'nuxt.config.ts': "export default defineNuxtConfig({ extends: ['./base', '@acme/theme'] });",
      'base/nuxt.config.ts': "export default { extends: '../core', srcDir: 'web' };",
      'layers/admin/nuxt.config.ts': '',
    },
    {
      'base/web/pages/help.vue': '/help',
      'core/pages/legal.vue': '/legal',
      'layers/admin/app/pages/users.vue': '/users',
      'layers/unconfigured/pages/no.vue': null,
    },
  ],
  [
    "vue-router's files",
    'vue-router',
    VITE,
    {
      'src/pages/index.vue': '/',
      'src/pages/(admin)/users.create.vue': '/users/create',
      'src/pages/users/[id].vue': '/users/[id]',
      'src/pages/tags/[names]+.vue': '/tags/[...names]',
      'src/pages/docs/[[parts]]+.vue': '/docs/[[...parts]]',
      'src/pages/[...path].vue': '/[...path]',
      'src/pages/about@aside.vue': '/about',
    },
  ],
  [
    "vue-router's files behind a hash",
    'vue-router',
    { ...VITE, 'src/router.js': "import { createWebHashHistory } from 'vue-router';" },
    { 'src/pages/about.vue': '/#/about' },
  ],
  ['vue-router without its plugin', 'vue-router', {}, { 'src/pages/About.vue': null }],
])('%s', async (_, name, settings, tree) => {
  const dir = project({
    'package.json': { dependencies: { [name]: '*' } },
    ...withEmptyFiles(tree),
    ...settings,
  });
  expect(byFile(await readFileRoutes({ dir }))).toEqual(pagesOf(dir, tree));
});
