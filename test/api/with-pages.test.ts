import { expect, test } from 'vitest';
import { alarms, runSites } from '../support/cli.js';
import { json, page } from '../support/site.js';
import { TOKEN } from './shop-api.js';

test('a login with steps reaches requests, and a page that a script guards counts as protected', async () => {
  const ifKnown = (handler, otherwise) => (request, response) =>
    (request.headers.cookie?.includes(TOKEN) ? handler : otherwise)(request, response);
  const { report } = await runSites({
    auth: { ada: { steps: [{ goto: '/login' }, { click: { button: 'Sign in' } }] } },
    routes: ['/guarded', '/open'].map((path) => ({ path, protected: true })),
    api: { requests: { request: '/me', as: 'ada' } },
    target: {
      '/login': page(`<button onclick="document.cookie = 'id=${TOKEN}'">Sign in</button>`),
      '/me': ifKnown(json({}), json({}, 401)),
      '/guarded': page("<script>location.replace('/login')</script>"),
      '/open': page('<script>document.title = "Customers"</script>'),
    },
  });
  expect(alarms(report).map(({ message }) => message)).toEqual([
    expect.stringMatching(/^GET \/open answers 200 without login/),
  ]);
  expect(report.requests[0]).toMatchObject({
    as: 'ada',
    httpStatus: 200,
    curl: expect.stringContaining('cookie: [redacted]'),
  });
});

test('an app whose home is a page has its pages checked beside its API', async () => {
  const { report } = await runSites({ api: { requests: '/a' }, target: { '/': page(), '/a': json({}) } });
  expect([report.verdict, report.summary.pages.checked, report.summary.requests.checked]).toEqual([
    'pass',
    1,
    1,
  ]);
});
