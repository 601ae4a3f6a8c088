// The one list of words that sign out, delete or pay. uiv leaves alone the controls and addresses that they name.

/** Patterns for lower-case text with no accents, whose words are parted by one space. */
interface Words {
  words: string;
  /** In scripts that put no space between words, these match anywhere. */
  unspaced: string;
}

const SIGNS_OUT: Words = {
  words: String.raw`(log|sign) ?(out|off)|abmelden|ausloggen|uitloggen|afmelden|deconnexion|deconnecter|cerrar ?sesion|(terminar|encerrar) sessao|disconnetti|wyloguj|logga ?ut|logg ut|log ud|выити|выход`,
  unspaced: 'ログアウト|サインアウト|退出登录|登出|로그아웃',
};

/** These mean it even as a part of an address. */
const DELETES: Words = {
  words: String.raw`delete|destroy|remove|erase|purge|wipe|deactivate|revoke|unsubscribe|loe?schen|entfernen|supprimer|effacer|eliminar|borrar|excluir|apagar|remover|elimina|rimuovi|verwijder(en)?|usun|radera|slett?|удалить`,
  unspaced: '削除|消去|退会|删除|刪除|注销|삭제|탈퇴',
};

/** As an address, each of these is as likely a page: /checkout/cancel, /password/reset, /trash. */
const DISCARDS: Words = {
  words: String.raw`trash|discard|terminate|uninstall|factory reset|(clear|reset|empty|drop) (\S+ )?(all|everything|data|database|history|account|table|cart|basket)|(cancel|close|disable|end) (\S+ )?(account|subscription|membership|plan|order|booking|reservation)|kundigen|stornieren|resilier|desabonner|darse de baja|cancella|opzeggen|ta bort`,
  unspaced: '解約|清空|해지',
};

/** Never held against an address, since /orders, /checkout and /buy are pages. */
const PAYS: Words = {
  words: String.raw`pay|buy|purchase|check ?out|donate|transfer|withdraw|refund|reorder|send money|book now|place (\S+ )?bid|upgrade (now|plan|to)|(confirm|complete|make|submit|send|authori[sz]e) (\S+ )?(payment|booking|reservation|donation)|(?<!(track|sort|find|view|search) (my |your |an )?)order(?! (by|history|status|details|number))|kaufen|bestellen|bezahlen|zahlen|(zahlungs|kosten)pflichtig|bestellung (abschicken|absenden|abschließen|aufgeben)|acheter|payer|commander|(passer|valider|confirmer) (\S+ )?commande|comprar|pagar|(realizar|confirmar|finalizar|fazer|hacer) (\S+ )?(pedido|compra)|acquista|compra ora|paga|ordina ora|kopen|betalen|afrekenen|kup|kupuje|zapłac|zamawiam|kop|betala?|купить|оплатить|заказать|оформить заказ`,
  unspaced: '購入|注文(する|を確定)|支払|购买|購買|支付|付款|下单|提交订单|구매|결제|주문하기',
};

/** What a server's own maintenance routes are called. */
const MAINTAINS: Words = {
  words: 'drop|reset|clear|seed|migrate|shutdown|restart|cron',
  unspaced: '初期化',
};

/** `doLogout`, `log_out` and `Déconnexion` become `do logout`, `log out` and `deconnexion`. */
const plainWords = (text: string): string =>
  text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .replace(/\P{L}+/gu, ' ')
    .trim();

function mentions(...lists: Words[]): (text: string) => boolean {
  const letter = String.raw`[\p{Script=Latin}\p{Script=Cyrillic}]`;
  const patterns = lists.map(({ words, unspaced }) => `(?<!${letter})(${words})(?!${letter})|${unspaced}`);
  const pattern = new RegExp(patterns.join('|'), 'u');
  return (text) => pattern.test(plainWords(text));
}

/** Whether an address or a control's name speaks of signing out, which would end a session that later jobs need. */
export const endsSession = mentions(SIGNS_OUT);

/** Whether a control's name says that it signs out, deletes or pays. */
export const isDestructiveControl = mentions(SIGNS_OUT, DELETES, DISCARDS, PAYS);

/** Whether a link's text says that it deletes. A link that says "Checkout" or "Order 12" leads to a page. */
export const isDeletingLink = mentions(DELETES, DISCARDS);

/** For a route that was read from a server's code, and that no page is known to link to. */
export const isDestructiveEndpoint = mentions(DELETES, MAINTAINS);

const ONLY_DELETES = new RegExp(`^(${DELETES.words}|${DELETES.unspaced})$`, 'u');
const VERB_IN_ADDRESS = /(?:\/|[?&](?:action|do|_method)=)(\p{L}+)(?=(?:\.\w+)?(?:$|[/?&]))/giu;

/** Whether a whole segment, or the query's action, deletes: /posts/7/delete does, and /blog/remove-stains does not. */
export const isDeletingAddress = (address: string): boolean =>
  [...address.matchAll(VERB_IN_ADDRESS)].some(([, verb = '']) => ONLY_DELETES.test(plainWords(verb)));
