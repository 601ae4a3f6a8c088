import { api } from '../api.js';
import { Caption, Card, Lead, SlimPage, Total, formatPrice } from '../components/content.js';
import { Button } from '../components/controls.js';
import { h } from '../dom.js';

function CartItem({ product, quantity }) {
  const onclick = () => api('DELETE', `/api/cart/${product.id}`).then(() => location.reload());
  return h(
    'li',
    { class: 'CartItem' },
    h('img', { src: product.image, alt: '', width: 80, height: 60 }),
    h(
      'div',
      { class: 'CartItem-body' },
      h('a', { href: `/products/${product.id}` }, product.name),
      Caption(`${quantity} × ${formatPrice(product.priceCents)}`),
    ),
    Button({ type: 'button', tone: 'quiet', 'aria-label': `Remove ${product.name}`, onclick }, 'Remove'),
  );
}

const FilledCart = (cart) =>
  Card(
    h('ul', { class: 'CartList' }, cart.lines.map(CartItem)),
    Total(cart),
    Button({ href: '/checkout' }, 'Check out'),
  );

const EmptyCart = () =>
  Card(
    h('h2', {}, 'Nothing here yet'),
    Lead('Every lamp comes with a bulb and free delivery.'),
    Button({ href: '/products' }, 'Find a lamp'),
  );

export function Page({ cart }) {
  return SlimPage('Your cart', cart.count > 0 ? FilledCart(cart) : EmptyCart());
}
