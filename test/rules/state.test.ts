import { judge } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judge);

const keys = (...localStorage) => ({ state: { localStorage } });
const cookie = (flags) => ({
  state: { cookies: [{ name: 'session', httpOnly: false, secure: false, ...flags }] },
});

rule(
  'state/key-lost',
  {
    given: { source: keys('cart') },
    severity: 'warn',
    says: 'localStorage key "cart" is no longer set',
    nearMiss: { source: keys('draft-1767000001'), target: keys('draft-1767000002') },
  },
  {
    'a cookie': { given: { source: cookie() }, says: 'cookie "session" is no longer set' },
  },
);

rule(
  'state/cookie-flag',
  {
    given: { source: cookie({ httpOnly: true }), target: cookie() },
    severity: 'warn',
    says: '"session" lost HttpOnly',
    nearMiss: { source: cookie(), target: cookie({ httpOnly: true, sameSite: 'Strict' }) },
  },
  {
    Secure: { given: { source: cookie({ secure: true }), target: cookie() }, says: 'lost Secure' },
    SameSite: {
      given: { source: cookie({ sameSite: 'Strict' }), target: cookie({ sameSite: 'Lax' }) },
      says: 'lost SameSite=Strict',
    },
  },
);

rule('state/key-added', {
  given: { target: keys('theme') },
  severity: 'info',
  says: '"theme" is new',
  nearMiss: { target: keys('sveltekit:scroll') },
});
