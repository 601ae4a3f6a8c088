import { expect, test } from 'vitest';
import { judge } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judge);

const changing = (name, before, after) => ({
  source: { metadata: { [name]: before } },
  target: { metadata: { [name]: after } },
});

rule(
  'content/sharing',
  {
    given: changing('sharing', { 'og:title': 'Tea', 'twitter:card': 'summary' }, {}),
    severity: 'warn',
    says: 'The sharing tags og:title and twitter:card are lost',
    nearMiss: changing(
      'sharing',
      { 'og:image': '/card.3f2a1b9c.png', 'og:title': 'Tea', 'twitter:title': 'Tea' },
      { 'og:image': '/card.77aa01fe.png', 'og:title': 'Tea', 'og:type': 'website' },
    ),
  },
  {
    changed: {
      given: changing('sharing', { 'og:title': 'Tea' }, { 'og:title': 'undefined' }),
      says: 'og:title changed: "Tea" → "undefined"',
    },
  },
);

test('a tag that repeats the title is not told beside it', async () => {
  const titled = (title) => ({ page: { title }, metadata: { sharing: { 'og:title': title } } });
  const findings = await judge({ source: titled('Tea'), target: titled('Coffee') });
  expect(findings.map(({ rule: id }) => id)).toEqual(['content/title']);
});

rule(
  'content/hreflang',
  {
    given: changing('hreflang', { de: '/de', fr: '/fr' }, { fr: '/fr' }),
    severity: 'warn',
    says: 'The hreflang alternate for "de" is lost',
    nearMiss: changing('hreflang', { de: '/de' }, { de: '/de/', fr: '/fr' }),
  },
  {
    elsewhere: {
      given: changing('hreflang', { de: '/de' }, { de: '/en' }),
      says: 'now leads to /en, not /de',
    },
  },
);

rule('content/structured-data', {
  given: {
    source: { metadata: { jsonLdTypes: ['Product'] } },
    target: { metadata: { hasInvalidJsonLd: true } },
  },
  severity: 'warn',
  says: 'The JSON-LD type "Product" is lost: a block is no longer valid JSON',
  nearMiss: changing('jsonLdTypes', ['Product'], ['Product', 'WebSite']),
});

const ICON = { url: '/icon.png', hash: 'a' };

rule(
  'content/icon',
  {
    given: changing('icons', [ICON], [{ url: '/vite.svg', hash: 'b' }]),
    severity: 'warn',
    says: 'icon is another picture: /icon.png → /vite.svg',
    nearMiss: changing('icons', [ICON], [{ url: '/favicon.ico', isDefault: true, hash: 'a' }]),
  },
  {
    lost: {
      given: changing('icons', [ICON], [{ url: '/favicon.ico', isDefault: true, failure: 'it answers 404' }]),
      says: 'icon is lost: it was /icon.png',
    },
    broken: {
      given: changing('icons', [ICON], [{ url: '/icon.png', failure: 'it answers 404' }]),
      says: '/icon.png is broken: it answers 404',
    },
  },
);
