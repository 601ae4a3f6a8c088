import { html, price } from './html.mjs';

const productGrid = (items) =>
  html`<ul class="product-grid">
    ${items.map(
      (item) =>
        html`<li>
          <a class="product-tile" href="/products/${item.id}">
            <img src="${item.image}" alt="" width="400" height="300" />
            <h3>${item.name}</h3>
            <p class="muted">${item.kind}</p>
            <p class="tile-price">${price(item.priceCents)}</p>
          </a>
        </li>`,
    )}
  </ul>`;

function pager({ search, page, pageCount }) {
  const href = (to) =>
    `/products?${new URLSearchParams({ ...(search && { q: search }), page: to }).toString()}`;
  return html`<nav class="pager" aria-label="Pagination">
    ${page > 1 ? html`<a href="${href(page - 1)}" rel="prev">Previous</a>` : ''}
    <p class="muted">Page ${page} of ${pageCount}</p>
    ${page < pageCount ? html`<a href="${href(page + 1)}" rel="next">Next</a>` : ''}
  </nav>`;
}

export const home = ({ featured }) =>
  html`<section class="hero">
      <div class="container columns">
        <div>
          <p class="kicker"><span class="pulse"></span>The winter batch is ready</p>
          <h1>Lamps for long evenings</h1>
          <p class="lead">
            Warm, dimmable light from steel, stone and linen. Built to be mended, never thrown away.
          </p>
          <a class="btn btn-light" href="/products">Shop all lamps</a>
        </div>
        <img
          class="photo"
          src="/images/evening.svg"
          alt="Three lamps glowing in a dark room"
          width="400"
          height="300"
        />
      </div>
    </section>
    <section class="container page">
      <h2>Most loved</h2>
      ${productGrid(featured)}
    </section>`;

// Planted: the search field's tabindex is a serious accessibility violation, which the port fixes.
export const products = (results) =>
  html`<div class="container page">
    <div class="toolbar">
      <h1>All lamps</h1>
      <form class="search" role="search" action="/products">
        <input
          class="textbox"
          type="search"
          name="q"
          value="${results.search}"
          aria-label="Search lamps"
          placeholder="Try “pendant”"
          tabindex="1"
        />
        <button class="btn" type="submit">Search</button>
      </form>
    </div>
    <h2 class="result-count">${results.total === 1 ? '1 lamp' : `${results.total} lamps`}</h2>
    ${results.total > 0 ? [productGrid(results.items), pager(results)] : html`<p>Try a shorter word.</p>`}
  </div>`;

export const product = ({ product: item }) =>
  html`<div class="container page columns">
    <img class="photo" src="${item.image}" alt="${item.name}, switched on" width="400" height="300" />
    <div>
      <p class="muted">${item.kind}</p>
      <h1>${item.name}</h1>
      <p class="price">${price(item.priceCents)}</p>
      <p class="lead">${item.description}</p>
      <p id="stock" class="notice" data-product="${item.id}"></p>
      <form id="buy" class="buy" data-product="${item.id}">
        <label class="field"
          >Quantity<input class="textbox" type="number" name="quantity" value="1" min="1" max="99" required
        /></label>
        <button class="btn" type="submit">Add to cart</button>
      </form>
      <p id="message" class="notice" role="status"></p>
    </div>
  </div>`;
