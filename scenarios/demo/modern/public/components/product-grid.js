import { h } from '../dom.js';
import { Caption, formatPrice } from './content.js';

const ProductCard = (product) =>
  h(
    'a',
    { class: 'ProductCard', href: `/products/${product.id}` },
    h('img', { src: product.image, alt: '', width: 400, height: 300 }),
    h(
      'div',
      {},
      h('h3', {}, product.name),
      Caption(product.kind),
      h('p', { class: 'ProductCard-price' }, formatPrice(product.priceCents)),
    ),
  );

export const ProductGrid = (products) =>
  h(
    'ul',
    { class: 'ProductGrid' },
    products.map((product) => h('li', {}, ProductCard(product))),
  );
