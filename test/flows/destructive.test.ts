import { expect, it } from 'vitest';
import { harmOf } from '../../src/capture/flow/form-kind.js';
import { isDestructiveControl, isDestructiveEndpoint } from '../../src/text/destructive.js';
import { isAction } from '../../src/routes/address.js';

const list = (text) => text.split(/\s*[,\n]\s*/);

it('leaves alone controls that sign out, delete or pay', () => {
  const names = list(`Buy now, Place order, Erase all data, Order, Pay $20, Checkout, Confirm payment, DELETE
    Cancel my subscription, Close account, Clear all data, Empty trash, deleteAccount, Sign out, Donate
    Zahlungspflichtig bestellen, Konto löschen, Se déconnecter, Passer la commande, Realizar pedido, Usuń
    Köp, Zapłać, Удалить, Выйти, アカウントを削除, 今すぐ購入, ログアウト, 立即购买, 결제하기`);
  expect(names.filter((name) => !isDestructiveControl(name))).toEqual([]);
});

it('uses other controls', () => {
  const names =
    list(`Send, Search orders, Track your order, Order by price, Sort order, Reset password, Cancel
    Clear filters, Subscribe, Sign up, Border, Display, Payload, Blog outline, Anzahlen, Kopieren, Pagina 2`);
  expect(names.filter((name) => isDestructiveControl(name))).toEqual([]);
});

it('crawls pages about orders and payments, and no address that deletes', () => {
  const pages = list(`/orders, /order/7, /pricing, /payments, /pay, /buy, /checkout, /checkout/cancel, /trash
    /password/reset, /blog/remove-stains, /deleted, /transfer`);
  const actions = list(`/posts/7/delete, /posts/7/erase/, /a.php?action=remove&id=1, /Delete.aspx?id=1
    /konto/l%C3%B6schen, /panier/supprimer/3, /deconnexion`);
  expect([...pages, ...actions].filter((path) => isAction(path))).toEqual(actions);
});

it("asks for no route of a server's code that may act", () => {
  const paths = ['/orders', '/payments/:id', '/db/reset', '/clear-cache', '/users/:id/erase'];
  expect(paths.filter((path) => isDestructiveEndpoint(path))).toEqual(paths.slice(2));
});

it.each([
  [{ button: 'Place order' }, 'button'],
  [{ button: 'Erase all data', action: 'javascript:void 0' }, 'button'],
  [{ action: 'http://localhost/users/7/delete/' }, 'address'],
  [{ fields: [{ type: 'text', name: 'n', label: '', autocomplete: 'cc-number' }] }, 'card'],
  [{ action: 'http://localhost/orders' }, undefined],
])('tells the harm of the form %j', (form, word) => {
  const harm = harmOf({ action: 'http://localhost/', hints: '', button: 'OK', fields: [], ...form });
  expect(harm?.match(/button|address|card|password/)[0]).toBe(word);
});
