// The shop before its migration: every page is rendered on the server.
import { apiRoutes } from '../shared/api.mjs';
import { readPublicFiles } from '../shared/files.mjs';
import { pageRoutes } from '../shared/pages.mjs';
import { serve } from '../shared/serve.mjs';
import * as account from './views/account.mjs';
import * as catalogue from './views/catalogue.mjs';
import * as info from './views/info.mjs';
import { layout } from './views/layout.mjs';
import * as order from './views/order.mjs';

const views = { ...account, ...catalogue, ...info, ...order };

serve({
  name: 'legacy',
  files: readPublicFiles(new URL('public/', import.meta.url)),
  routes: { ...pageRoutes({ aboutPath: '/about.html' }), ...apiRoutes },
  render: (page) => layout(page, views[page.view](page.data)).markup,
});
