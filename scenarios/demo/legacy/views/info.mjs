import { html, price } from './html.mjs';

const rateRow = (rate) =>
  html`<tr>
    <th scope="row">${rate.service}</th>
    <td>${rate.time}</td>
    <td>${rate.tracking}</td>
    <td>${rate.priceCents > 0 ? price(rate.priceCents) : 'Free'}</td>
  </tr>`;

export const about = () =>
  html`<article class="container page narrow article">
    <h1>About us</h1>
    <p class="lead">We make nine lamps in one workshop, and we keep every spare part.</p>
    <img
      class="photo"
      src="/images/workshop.svg"
      alt="Lamp shades on the workshop shelves"
      width="400"
      height="200"
    />
    <h2>Small batches</h2>
    <p>Each shade is spun, painted and wired at the same bench, forty at a time.</p>
    <h2>Come and see the light</h2>
    <p>We open on Fridays, noon to dusk.</p>
  </article>`;

export const delivery = ({ rates }) =>
  html`<article class="container page narrow article">
    <h1>Delivery</h1>
    <p class="lead">Every lamp travels in moulded paper, with its bulb fitted.</p>
    <h2>Times and prices</h2>
    <table class="rates">
      <thead>
        <tr>
          ${['Service', 'Arrives', 'Tracking', 'Price'].map((name) => html`<th scope="col">${name}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rates.map(rateRow)}
      </tbody>
    </table>
    <p class="small-print">Times are in working days.</p>
    <h2>Returns</h2>
    <p>Live with a lamp for 30 evenings. If it is not right, we collect it for free.</p>
    <a class="more" href="/warranty">Read the warranty</a>
  </article>`;

export const warranty = () =>
  html`<article class="container page narrow article">
    <h1>Warranty</h1>
    <p class="lead">Ten years on every lamp, with no receipt needed.</p>
    <h2>What we cover</h2>
    <p>Switches, dimmers, cables, joints and batteries. Send the lamp in, and we mend it within a week.</p>
    <h2>After ten years</h2>
    <p>We still sell each part at cost, and one screwdriver fits them all.</p>
  </article>`;

export const missing = () =>
  html`<div class="container page narrow">
    <h1>Page not found</h1>
    <p class="lead">It is dark in here. The page may have moved.</p>
    <a class="btn" href="/">Back to the shop</a>
  </div>`;
