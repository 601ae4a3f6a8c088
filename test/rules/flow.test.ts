import { judgeStep } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judgeStep);

const failed = { status: 'failed', reason: 'nothing matches', candidates: ['button "Pay now"'] };
const skipped = { status: 'skipped' };
const login = {
  kind: 'login',
  place: { route: '/login', viewport: '1280x720', browser: 'chromium', as: 'ada' },
};

rule(
  'flow/step-failed',
  {
    given: { target: failed },
    severity: 'block',
    says: 'on the target at step 1, click button "Pay": nothing matches. Nearest: button "Pay now"',
    nearMiss: { target: skipped },
  },
  {
    'on both apps': { given: { source: failed, target: failed }, says: 'on the target and the source' },
    'made up, where the source passes': {
      given: { flow: { generated: true }, target: failed },
      says: 'fails on the target',
    },
  },
);

rule('flow/login-failed', {
  given: { flow: login, target: failed },
  severity: 'block',
  says: 'The login of "ada" fails on the target',
  nearMiss: { flow: login, target: skipped },
});

rule('flow/other-route', {
  given: { target: { url: '/cart' } },
  severity: 'warn',
  says: 'is at /cart after step 1, but at /paid on the source',
  nearMiss: { source: { url: '/orders/17' }, target: { url: '/orders/18' } },
});

rule('flow/unfinished', {
  given: { flow: { generated: true }, source: failed, target: failed },
  severity: 'warn',
  says: 'nothing matches',
  nearMiss: { flow: { generated: true }, source: skipped, target: skipped },
});
