// Which pages the shop has, and the data that each shows.
import { randomInt } from 'node:crypto';
import { readCart } from './cart.mjs';
import { deliveryRates, findProduct, products, searchProducts } from './catalogue.mjs';
import { cookie, notFound, page, redirect } from './replies.mjs';
import { accountOf, signIn, signOut } from './sessions.mjs';

function productList({ query }) {
  const results = searchProducts(query);
  return results ? page('products', 'All lamps', results) : notFound();
}

function productPage({ id }) {
  const product = findProduct(id);
  return product ? page('product', product.name, { product }) : notFound();
}

function cartPage(request) {
  const requestId = String(randomInt(10_000_000, 100_000_000));
  return page('cart', 'Your cart', { cart: readCart(request), requestId });
}

function checkout(request) {
  const cart = readCart(request);
  return cart.count > 0 ? page('checkout', 'Checkout', { cart }) : redirect('/cart');
}

const confirmation = ({ cookies }) =>
  cookies.order ? page('confirmation', 'Thank you', { number: cookies.order }) : redirect('/cart');

function submitLogin({ body }) {
  const form = new URLSearchParams(body);
  const token = signIn(form.get('email'), form.get('password'));
  return token ? redirect('/account', { 'set-cookie': cookie('session', token) }) : redirect('/login?failed');
}

function logout(request) {
  signOut(request);
  return redirect('/', { 'set-cookie': cookie('session', '') });
}

function accountPage(request) {
  const account = accountOf(request);
  return account ? page('account', 'Your account', { account }) : redirect('/login');
}

function sitemap(origin, aboutPath) {
  const paths = [
    '/',
    '/products',
    ...products.map(({ id }) => `/products/${id}`),
    '/delivery',
    '/warranty',
    aboutPath,
  ];
  const body = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">',
    ...paths.map((path) => `  <url><loc>${origin}${path}</loc></url>`),
    '</urlset>',
  ].join('\n');
  return { status: 200, headers: { 'content-type': 'application/xml' }, body };
}

export const pageRoutes = ({ aboutPath }) => ({
  'GET /': () => page('home', 'Lamps for long evenings', { featured: products.slice(0, 3) }),
  'GET /products': productList,
  'GET /products/:id': productPage,
  'GET /cart': cartPage,
  'GET /checkout': checkout,
  'GET /checkout/done': confirmation,
  'GET /login': ({ query }) => page('login', 'Sign in', { failed: query.has('failed') }),
  'POST /login': submitLogin,
  'GET /logout': logout,
  'GET /account': accountPage,
  'GET /delivery': () => page('delivery', 'Delivery', { rates: deliveryRates }),
  'GET /warranty': () => page('warranty', 'Warranty'),
  [`GET ${aboutPath}`]: () => page('about', 'About us'),
  'GET /sitemap.xml': ({ origin }) => sitemap(origin, aboutPath),
});
