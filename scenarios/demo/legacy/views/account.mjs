import { html } from './html.mjs';

export const login = ({ failed }) =>
  html`<div class="container page narrow">
    <h1>Sign in</h1>
    <form class="box form" method="post" action="/login">
      ${failed ? html`<p class="error" role="alert">That email and password do not match.</p>` : ''}
      <label class="field"
        >Email<input class="textbox" type="email" name="email" autocomplete="email" required
      /></label>
      <label class="field"
        >Password<input
          class="textbox"
          type="password"
          name="password"
          autocomplete="current-password"
          required
      /></label>
      <button class="btn" type="submit">Sign in</button>
    </form>
  </div>`;

export const account = ({ account: { email, memberSince, points } }) =>
  html`<div class="container page narrow">
    <h1>Your account</h1>
    <div class="box">
      <h2>${points} glow points</h2>
      <p class="lead">Signed in as ${email}, a member since ${memberSince}.</p>
      <a class="btn" href="/logout">Sign out</a>
    </div>
    <p>
      <button class="btn" type="button" aria-expanded="false" data-toggle="#rewards">Spend points</button>
    </p>
    <ul id="rewards" hidden>
      <li><a class="more" href="/products">10% off any lamp</a></li>
      <li><a class="more" href="/delivery">Free express delivery</a></li>
      <li><a class="more" href="/products/1">A spare shade</a></li>
    </ul>
  </div>`;
