import { api } from '../api.js';
import { Caption, Lead, Picture, formatPrice } from '../components/content.js';
import { Button, Field, Status, submitWith } from '../components/controls.js';
import { showCartCount } from '../components/layout.js';
import { h } from '../dom.js';

function Stock({ id }) {
  const line = h('p', { class: 'Status' });
  api('GET', `/api/products/${id}/stock`).then(
    ({ stock }) => line.append(`${stock} ready to ship`),
    () => line.append('Stock unknown'),
  );
  return line;
}

function BuyForm({ id }) {
  const status = Status();
  const onsubmit = submitWith(status, async ({ quantity }) => {
    const cart = await api('POST', '/api/cart', { productId: id, quantity: Number(quantity) });
    showCartCount(cart.count);
    status.textContent = 'Added to your cart.';
  });
  const quantity = Field('Quantity', { type: 'number', name: 'quantity', value: 1, min: 1, max: 99 });
  return [
    h('form', { class: 'BuyForm', onsubmit }, quantity, Button({ type: 'submit' }, 'Add to cart')),
    status,
  ];
}

export const Page = ({ product }) =>
  h(
    'div',
    { class: 'Frame Section Split' },
    Picture({ src: product.image, alt: `${product.name}, switched on`, width: 400, height: 300 }),
    h(
      'div',
      {},
      Caption(product.kind),
      h('h1', {}, product.name),
      h('p', { class: 'Price' }, formatPrice(product.priceCents)),
      Lead(product.description),
      Stock(product),
      BuyForm(product),
    ),
  );
