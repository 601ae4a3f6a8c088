// The shop after its migration: the server sends a shell with the page's data, and the browser renders it.
import { apiRoutes } from '../shared/api.mjs';
import { readPublicFiles } from '../shared/files.mjs';
import { pageRoutes } from '../shared/pages.mjs';
import { redirect } from '../shared/replies.mjs';
import { serve } from '../shared/serve.mjs';
import { withRegressions } from './broken.mjs';
import { shell } from './shell.mjs';

const app = {
  name: 'modern',
  files: readPublicFiles(new URL('public/', import.meta.url)),
  routes: {
    ...pageRoutes({ aboutPath: '/about-us' }),
    ...apiRoutes,
    'GET /about.html': () => redirect('/about-us', {}, 301),
  },
  render: shell,
};

serve(process.env.DEMO_VARIANT === 'broken' ? withRegressions(app) : app);
