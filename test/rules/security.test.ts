import { judgeRequest } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf((given) => judgeRequest({ source: null, ...given }));

const anonymous = (target) => ({ request: { purpose: 'anonymous' }, target });
const showing = (text) => anonymous({ sight: { hasPasswordField: false, text } });

rule(
  'security/no-login',
  {
    given: showing('Ada Lovelace, 12 orders'),
    severity: 'block',
    says: 'answers 200 without login, though the route is protected',
    nearMiss: showing('Please sign in to see this page'),
  },
  {
    'a secured operation': {
      given: { request: { purpose: 'anonymous', secured: true } },
      says: 'the OpenAPI file asks for one',
    },
  },
);

const redirecting = (location) => ({ request: { purpose: 'redirect' }, target: { status: 302, location } });
rule('security/open-redirect', {
  given: redirecting('//uiv.invalid/next'),
  severity: 'block',
  says: 'any site that its parameter next names',
  nearMiss: redirecting('/login?next=//uiv.invalid/next'),
});
