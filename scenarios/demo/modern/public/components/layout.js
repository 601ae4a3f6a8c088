import { h } from '../dom.js';

const cartLink = h('a', { class: 'Nav-cart', href: '/cart', 'data-testid': 'cart' });

export function showCartCount(count) {
  cartLink.textContent = `Cart (${count})`;
}

function Header({ signedIn, cartCount }) {
  showCartCount(cartCount);
  const logo = h('img', { src: '/images/logo.svg', alt: '', width: 28, height: 28 });
  const nav = h(
    'nav',
    { class: 'Nav', 'aria-label': 'Main' },
    h('a', { href: '/products' }, 'Lamps'),
    h('a', { href: '/delivery' }, 'Delivery'),
    h('a', { href: '/about-us' }, 'About'),
    signedIn ? h('a', { href: '/account' }, 'Account') : h('a', { href: '/login' }, 'Sign in'),
    cartLink,
  );
  const brand = h('a', { class: 'Brand', href: '/' }, logo, 'Afterglow');
  return h('header', { class: 'Header' }, h('div', { class: 'Frame Header-bar' }, brand, nav));
}

const Footer = ({ requestId }) =>
  h(
    'footer',
    { class: 'Footer' },
    h(
      'div',
      { class: 'Frame Footer-bar' },
      h('p', {}, 'Afterglow. Made slowly, mended for life.'),
      requestId && h('p', { class: 'Footer-trace' }, `Request ${requestId}`),
      h('p', {}, 'A demo shop: nothing here is for sale.'),
    ),
  );

export const Layout = ({ view, visitor, data }, content) =>
  h(
    'div',
    { class: 'App' },
    Header(visitor),
    h('main', { class: 'App-main' }, h('div', { 'data-view': view }, content)),
    Footer(data),
  );
