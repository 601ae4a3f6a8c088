// The JSON API of both apps, as openapi.yaml describes it.
import { randomInt } from 'node:crypto';
import { MAX_QUANTITY, addToCart, cartCookie, readCart, removeFromCart } from './cart.mjs';
import { findProduct, searchProducts } from './catalogue.mjs';
import { cookie, json, refuse } from './replies.mjs';
import { accountOf } from './sessions.mjs';

const ORDER_FIELDS = ['email', 'street', 'city', 'postcode'];

const saveCart = (cart) => json(cart, 200, { 'set-cookie': cartCookie(cart) });

const withProduct = (answer) => (request) => {
  const product = findProduct(request.id);
  return product ? answer(product, request) : refuse(404, 'No such product');
};

function parseBody(request) {
  try {
    return JSON.parse(request.body) ?? {};
  } catch {
    return {};
  }
}

function listProducts({ query }) {
  const results = searchProducts(query);
  return results ? json(results) : refuse(404, 'No such page');
}

function addLine(request) {
  const { productId, quantity } = parseBody(request);
  if (
    !Number.isInteger(productId) ||
    !Number.isInteger(quantity) ||
    quantity < 1 ||
    quantity > MAX_QUANTITY
  ) {
    return refuse(400, `Send a productId, and a quantity from 1 to ${MAX_QUANTITY}`);
  }
  const product = findProduct(productId);
  return product ? saveCart(addToCart(readCart(request), product, quantity)) : refuse(404, 'No such product');
}

function placeOrder(request) {
  const order = parseBody(request);
  const missing = ORDER_FIELDS.filter((field) => typeof order[field] !== 'string' || !order[field].trim());
  if (missing.length > 0) return refuse(400, `Fill in: ${missing.join(', ')}`);
  if (!order.email.includes('@')) return refuse(400, 'The email address needs an @');
  const { count, totalCents } = readCart(request);
  if (count === 0) return refuse(409, 'The cart is empty');
  const number = String(randomInt(100_000, 1_000_000));
  return json({ number, totalCents }, 201, { 'set-cookie': [cookie('cart', ''), cookie('order', number)] });
}

function showAccount(request) {
  const account = accountOf(request);
  return account ? json(account) : refuse(401, 'Sign in first');
}

export const apiRoutes = {
  'GET /api/health': () => json({ status: 'ok' }),
  'GET /api/products': listProducts,
  'GET /api/products/:id': withProduct((product) => json(product)),
  'GET /api/products/:id/stock': withProduct(({ stock }) => json({ stock })),
  'GET /api/cart': (request) => json(readCart(request)),
  'POST /api/cart': addLine,
  'DELETE /api/cart/:id': withProduct((product, request) =>
    saveCart(removeFromCart(readCart(request), product)),
  ),
  'POST /api/orders': placeOrder,
  'GET /api/account': showAccount,
};
