import { html } from './html.mjs';

const header = ({ signedIn, cartCount }) =>
  html`<header id="masthead">
    <div class="container masthead-row">
      <a class="logo" href="/"><img src="/images/logo.svg" alt="" width="28" height="28" />Afterglow</a>
      <nav class="menu" aria-label="Main">
        <a href="/products">Lamps</a>
        <a href="/delivery">Delivery</a>
        <a href="/about.html">About</a>
        ${signedIn ? html`<a href="/account">Account</a>` : html`<a href="/login">Sign in</a>`}
        <a id="cart-link" class="cart-link" href="/cart">Cart (${cartCount})</a>
      </nav>
    </div>
  </header>`;

const footer = ({ requestId }) =>
  html`<footer id="footer">
    <div class="container footer-row">
      <p>Afterglow. Made slowly, mended for life.</p>
      ${requestId ? html`<p class="request-id">Request ${requestId}</p>` : ''}
      <p>A demo shop: nothing here is for sale.</p>
    </div>
  </footer>`;

export const layout = ({ title, visitor, data }, content) =>
  html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} | Afterglow</title>
        <meta name="description" content="Table, desk and floor lamps, made in small batches." />
        <link rel="icon" href="/images/logo.svg" />
        <link rel="stylesheet" href="/site.css" />
        <script src="/site.js" defer></script>
      </head>
      <body>
        ${header(visitor)}
        <main id="content">${content}</main>
        ${footer(data)}
      </body>
    </html>`;
