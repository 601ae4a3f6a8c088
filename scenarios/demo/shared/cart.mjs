// The cart lives in the visitor's cookie: "1x2.4x1" is two of product 1 and one of product 4.
import { findProduct } from './catalogue.mjs';
import { cookie } from './replies.mjs';

export const MAX_QUANTITY = 99;

function cartOf(lines) {
  return {
    lines,
    count: lines.reduce((sum, line) => sum + line.quantity, 0),
    totalCents: lines.reduce((sum, line) => sum + line.quantity * line.product.priceCents, 0),
  };
}

export function readCart(request) {
  const entries = [...(request.cookies.cart ?? '').matchAll(/(\d+)x([1-9]\d?)/g)];
  const lines = entries.map(([, id, quantity]) => ({ product: findProduct(id), quantity: Number(quantity) }));
  return cartOf(lines.filter((line) => line.product));
}

export const removeFromCart = (cart, product) =>
  cartOf(cart.lines.filter((line) => line.product !== product));

export function addToCart(cart, product, quantity) {
  const held = cart.lines.find((line) => line.product === product)?.quantity ?? 0;
  const line = { product, quantity: Math.min(held + quantity, MAX_QUANTITY) };
  return cartOf([...removeFromCart(cart, product).lines, line]);
}

export const cartCookie = ({ lines }) =>
  cookie('cart', lines.map((line) => `${line.product.id}x${line.quantity}`).join('.'));
