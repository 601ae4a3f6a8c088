import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRouterRoutes } from '../../src/routes/sources/seeds.js';
import { project } from '../support/no-browser.js';

async function read(files) {
  const dir = project(files);
  const warnings = [];
  const routes = await readRouterRoutes(dir, (message) => warnings.push(message));
  return { dir, routes, warnings, paths: [...new Set(routes.map(({ path }) => path))].sort() };
}

test('react-router in JSX, with nested, descendant and mapped routes', async () => {
  const { dir, routes, paths, warnings } = await read({
    'src/App.js': `import { Routes, Route, Navigate } from 'react-router-dom';
      import { PATHS } from '@/paths'; import About from './About';
      const Shop = lazy(() => import('./Shop'));
      const extra = [{ path: '/faq', element: <Faq /> }];
      export default () => <Routes>
        <Route path="/" element={<Layout />}>
          <Route index element={<Home />} />
          <Route path={PATHS.about} element={<About />} />
          <Route element={<Guard />}><Route path="account" element={<Account />} /></Route>
          <Route path="users"><Route path=":id/edit?" element={<User />} /></Route>
          {beta && <Route path=":lang?/beta" element={<Beta />} />}
          {/* <Route path="commented" /> */}
        </Route>
        <Route path="shop/*" element={<Shop />} />
        {extra.map((route) => <Route {...route} />)}
        <Route path="old" element={<Navigate to="/" />} />
        <Route path="*" element={<Missing />} />
      </Routes>;`,
    'src/paths.ts': "export const PATHS = { about: 'about' } as const;",
    'src/About.jsx': 'export default () => null;',
    'src/Shop.tsx': `import { Routes, Route } from 'react-router';
      export default function Shop() { return <Routes><Route path="/cart" element={<Cart />} /></Routes>; }`,
    'src/App.test.js': `import { Route } from 'react-router'; <Route path="/only-in-a-test" />;`,
  });
  expect(paths).toEqual([
    '/',
    '/:lang?/beta',
    '/about',
    '/account',
    '/faq',
    '/shop',
    '/shop/cart',
    '/users/:id/edit',
  ]);
  expect(routes.find(({ path }) => path === '/about').files).toEqual([
    join(dir, 'src/App.js'),
    join(dir, 'src/About.jsx'),
  ]);
  expect(warnings).toEqual([]);
});

test('react-router as objects, across files, by hash', async () => {
  const { paths } = await read({
    'src/main.tsx': `import { createHashRouter } from 'react-router'; import { team } from './routes/index.js';
      const menu = [{ path: '/not-a-route', label: 'x' }];
      createHashRouter([{ path: '/', Component: Root, children: [{ index: true }, ...team()] }] satisfies RouteObject[]);`,
    'src/routes/index.ts': "export * from './team';",
    'src/routes/team.ts':
      "enum P { Team = 'team' }; export function team() { return [{ path: `${P.Team}/:id`, lazy: () => import('./x') }]; }",
  });
  expect(paths).toEqual(['/#/', '/#/team/:id']);
});

test("React Router's routes.ts", async () => {
  const { paths } = await read({
    'app/routes.ts': `import { route, index, layout, prefix } from '@react-router/dev/routes';
      export default [index('home.tsx'), layout('auth.tsx', [route('login', 'login.tsx')]),
        ...prefix('concerts', [index('list.tsx'), route(':city', 'city.tsx')]), route('files/*', 'files.tsx')];`,
  });
  expect(paths).toEqual(['/', '/concerts', '/concerts/:city', '/files/[[...rest]]', '/login']);
});

test('vue-router', async () => {
  const { paths } = await read({
    'src/router/index.js': `import { createRouter, createWebHistory } from 'vue-router'; import routes from './routes';
      export default createRouter({ history: createWebHistory(), routes });`,
    'src/router/routes.js': `export default [
      { path: '/user/:id(\\\\d+)', component: User, children: [{ path: 'posts', component: P }, { path: '/top', component: T }] },
      { path: '/docs/:chapters+', component: D }, { path: '/list/:page?', component: L }, { path: '/home', redirect: '/' }];`,
  });
  expect(paths).toEqual(['/docs/[...chapters]', '/list/:page?', '/top', '/user/:id', '/user/:id/posts']);
});

test('Angular, with lazy modules and lazy route files', async () => {
  const { paths } = await read({
    'src/app/app.config.ts': `import { provideRouter } from '@angular/router'; import { routes } from './app.routes';
      export const config = { providers: [provideRouter(routes)] };`,
    'src/app/app.routes.ts': `import { Routes } from '@angular/router';
      export const routes: Routes = [
        { path: '', redirectTo: 'heroes', pathMatch: 'full' },
        { path: 'heroes', component: H, children: [{ path: ':id', loadComponent: () => import('./hero') }] },
        { path: 'orders', loadChildren: () => import('./orders/orders.module').then((m) => m.OrdersModule) },
        { path: 'help', loadChildren: () => import('./help.routes') },
        { path: 'chat', component: C, outlet: 'popup' }, { path: '**', component: Missing }];`,
    'src/app/help.routes.ts': "export default [{ path: 'faq', component: F }] as Routes;",
    'src/app/orders/orders.module.ts': `import { OrdersRouting } from './routing.module';
      @NgModule({ imports: [CommonModule, OrdersRouting] }) export class OrdersModule {}`,
    'src/app/orders/routing.module.ts': `import { RouterModule } from '@angular/router';
      const routes = [{ path: '', component: O }, { path: 'open', component: O }];
      @NgModule({ imports: [RouterModule.forChild(routes)] }) export class OrdersRouting {}`,
  });
  expect(paths).toEqual(['/help/faq', '/heroes', '/heroes/:id', '/orders', '/orders/open']);
});

test('Express, through mounted routers, without running it', async () => {
  const { dir, paths } = await read({
    'server.js': `const express = require('express'); const app = express(); const { api } = require('./api');
      require('fs').writeFileSync(__dirname + '/ran', '');
      app.get('env'); cache.get('/not-a-route', done); app.post('/order', h); app.get(/regex/, h);
      app.get(['/', '/start'], h).get('/flights/:from-:to', h); app.route('/book').post(h).get(h);
      app.use('/users', guard, require('./routes/users')); app.use('/api', api());`,
    'routes/users.js': `const router = require('express').Router(); const posts = require('express').Router();
      router.get('/', h); router.get('/list{/:page}', h); posts.get('/:post', h); router.use('/:id/posts', posts);
      module.exports = router;`,
    'api.js': `const { Router } = require('express');
      function other() { const router = Router(); return router; }
      exports.api = () => { const router = Router(); router.get('/health', h); return router; };`,
    'more.js': "module.exports = (app) => { app.get('/more', h); };",
  });
  expect(paths).toEqual([
    '/',
    '/api/health',
    '/book',
    '/flights/[from]-[to]',
    '/more',
    '/start',
    '/users',
    '/users/:id/posts/:post',
    '/users/list/:page?',
  ]);
  expect(existsSync(join(dir, 'ran'))).toBe(false);
});

test('a file that cannot be parsed is named, and the others are read, circular ones too', async () => {
  const { paths, warnings } = await read({
    'src/bad.jsx': "import { Route } from 'react-router';\nconst = <Route path=;",
    'src/good.js': `import { useRoutes } from 'react-router'; const a = b, b = a;
      const routes = [{ path: 'ok', element: 1, children: routes }, { path: a }]; useRoutes(routes);`,
  });
  expect(paths).toEqual(['/ok']);
  expect(warnings).toEqual([expect.stringMatching(/bad\.jsx:2 could not be parsed/)]);
});

test.each([
  ['history', ['/settings/profile']],
  ['hash', ['/#/settings/profile']],
])('Quasar in %s mode, with a parent that redirects to its child', async (mode, expected) => {
  const { paths } = await read({
    'quasar.config.js': `export default defineConfig(() => ({ build: { vueRouterMode: '${mode}' } }));`,
    'src/router/index.js': `import { createRouter, createWebHistory, createWebHashHistory } from 'vue-router';
      const routes = [{ path: '/settings', component: A, redirect: '/settings/profile', children: [{ path: 'profile', component: B }] }];
      export default defineRouter(() => createRouter({ routes, history: createHistory() }));`,
  });
  expect(paths).toEqual(expected);
});

test("Angular's lazy routes behind the aliases of a tsconfig that another extends", async () => {
  const { paths } = await read({
    'tsconfig.json': '{ "extends": "./tsconfig.base.json", /* comment */ }',
    'tsconfig.base.json': {
      compilerOptions: { baseUrl: '.', paths: { '@features/*': ['libs/features/*'] } },
    },
    'src/main.ts': `import { provideRouter } from '@angular/router';
      provideRouter([{ path: 'shop', loadChildren: () => import('@features/shop/routes').then((m) => m.SHOP) }]);`,
    'libs/features/shop/routes.ts': "export const SHOP = [{ path: 'cart', component: Cart }];",
  });
  expect(paths).toEqual(['/shop/cart']);
});
