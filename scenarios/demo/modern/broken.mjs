// The port as a careless migration would leave it: twelve regressions.
import { refuse } from '../shared/replies.mjs';

const FILE_EDITS = [
  // Home: the hero has another background.
  { file: '/styles/catalogue.css', from: 'background: var(--night);', to: 'background: #4a2545;' },
  // Product list: the search button is missing.
  { file: '/pages/products.js', from: "Button({ type: 'submit' }, 'Search'),", to: '' },
  // Cart: a call to a script that was never ported throws.
  {
    file: '/pages/cart.js',
    from: 'export function Page({ cart }) {',
    to: "export function Page({ cart }) { queueMicrotask(() => window.tracker.view('cart'));",
  },
  // Checkout: the postcode is sent under another name, so no order is taken.
  { file: '/pages/checkout.js', from: "name: 'postcode'", to: "name: 'zip'" },
  // Account: the listener is spelled as in React, so the button does nothing.
  { file: '/pages/account.js', from: 'onclick: toggle', to: 'onClick: toggle' },
  // About: the picture lost its alt text.
  { file: '/pages/about.js', from: "alt: 'Lamp shades on the workshop shelves',", to: '' },
  // Delivery: the table is wider than a phone.
  { file: '/styles/article.css', from: '.DataTable {', to: '.DataTable { min-width: 560px;' },
  // Home and the product list: the catalogue's phone layout ends at 599px, which neither viewport shows.
  { file: '/styles/catalogue.css', from: '@media (max-width: 767px)', to: '@media (max-width: 599px)' },
  // Login: the button no longer shows that it has the keyboard's focus.
  { file: '/styles/controls.css', from: '.Button--signIn {', to: '.Button--signIn { outline: none;' },
];

function editFiles(files) {
  const edited = { ...files };
  for (const { file, from, to } of FILE_EDITS) {
    if (!edited[file]?.includes(from)) throw new Error(`${file} no longer has "${from}": update broken.mjs`);
    edited[file] = edited[file].replace(from, to);
  }
  return edited;
}

const editRoutes = (routes) => ({
  ...routes,
  // Product 1: its page shows $98.00 for $89.00.
  'GET /products/1': (request) => {
    const reply = routes['GET /products/:id'](request);
    reply.page.data.product = { ...reply.page.data.product, priceCents: 9800 };
    return reply;
  },
  // Product 2: its stock call fails.
  'GET /api/products/2/stock': () => refuse(500, 'The stock service is down'),
  // Warranty: the route is lost.
  'GET /warranty': undefined,
});

export const withRegressions = (app) => ({
  ...app,
  name: 'modern, broken',
  files: editFiles(app.files),
  routes: editRoutes(app.routes),
});
