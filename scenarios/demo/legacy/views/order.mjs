import { html, price } from './html.mjs';

const total = ({ totalCents }) =>
  html`<p class="total"><span>Total</span> <span>${price(totalCents)}</span></p>`;

const cartLine = ({ product, quantity }) =>
  html`<li class="cart-line">
    <img src="${product.image}" alt="" width="80" height="60" />
    <div class="cart-line-text">
      <a href="/products/${product.id}">${product.name}</a>
      <p class="muted">${quantity} × ${price(product.priceCents)}</p>
    </div>
    <button
      class="btn btn-plain"
      type="button"
      data-remove="${product.id}"
      aria-label="Remove ${product.name}"
    >
      Remove
    </button>
  </li>`;

const filledCart = (contents) =>
  html`<div class="box">
    <ul class="cart-lines">
      ${contents.lines.map(cartLine)}
    </ul>
    ${total(contents)}
    <a class="btn" href="/checkout">Check out</a>
  </div>`;

const emptyCart = html`<div class="box">
  <h2>Nothing here yet</h2>
  <p class="lead">Every lamp comes with a bulb and free delivery.</p>
  <a class="btn" href="/products">Find a lamp</a>
</div>`;

export const cart = ({ cart: contents }) =>
  html`<div class="container page narrow">
    <h1>Your cart</h1>
    ${contents.count > 0 ? filledCart(contents) : emptyCart}
  </div>`;

export const checkout = ({ cart: contents }) =>
  html`<div class="container page narrow">
    <h1>Checkout</h1>
    <form id="checkout" class="box form">
      <label class="field"
        >Email<input class="textbox" type="email" name="email" autocomplete="email" required
      /></label>
      <label class="field"
        >Street<input class="textbox" type="text" name="street" autocomplete="address-line1" required
      /></label>
      <label class="field"
        >City<input class="textbox" type="text" name="city" autocomplete="address-level2" required
      /></label>
      <label class="field"
        >Postcode<input class="textbox" type="text" name="postcode" autocomplete="postal-code" required
      /></label>
      ${total(contents)}
      <button class="btn" type="submit">Place order</button>
    </form>
    <p id="message" class="notice" role="status"></p>
  </div>`;

export const confirmation = ({ number }) =>
  html`<div class="container page narrow">
    <h1>Thank you</h1>
    <div class="box">
      <h2>Your order is in</h2>
      <p class="muted">Order number</p>
      <p class="order-number">${number}</p>
      <a class="btn" href="/products">Keep browsing</a>
    </div>
  </div>`;
