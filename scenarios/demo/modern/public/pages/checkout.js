import { api } from '../api.js';
import { SlimPage, Total } from '../components/content.js';
import { Button, Field, Status, submitWith } from '../components/controls.js';
import { h } from '../dom.js';

export function Page({ cart }) {
  const status = Status();
  const onsubmit = submitWith(status, async (fields) => {
    await api('POST', '/api/orders', fields);
    location.assign('/checkout/done');
  });
  const form = h(
    'form',
    { class: 'Card Stack', onsubmit },
    Field('Email', { type: 'email', name: 'email', autocomplete: 'email' }),
    Field('Street', { type: 'text', name: 'street', autocomplete: 'address-line1' }),
    Field('City', { type: 'text', name: 'city', autocomplete: 'address-level2' }),
    Field('Postcode', { type: 'text', name: 'postcode', autocomplete: 'postal-code' }),
    Total(cart),
    Button({ type: 'submit' }, 'Place order'),
  );
  return SlimPage('Checkout', form, status);
}
