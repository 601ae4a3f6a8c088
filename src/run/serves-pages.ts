// Whether an app that has an API has pages too, where its scenario does not say.
import type { HttpResponse } from '../http/request.js';
import { getFrom } from '../jobs/ask-app.js';
import { appOf, type AppsContext } from '../jobs/context.js';

const MAX_BYTES = 100_000;
const API_MANUAL = /swagger-ui|redoc|rapidoc|api-reference|graphiql/i;
const API_PATH = /\/(api|docs?|swagger|openapi|redoc|health|v\d)/i;

function isPage({ status, headers, body }: HttpResponse): boolean {
  if (status >= 300 && status < 400) return !API_PATH.test(headers.location ?? '');
  const text = body.toString();
  return status < 300 && /<(!doctype html|html|body)\b/i.test(text) && !API_MANUAL.test(text);
}

/** Either app counts: a home page that the target has lost is a finding. */
export async function servesPages(run: AppsContext): Promise<boolean> {
  const sides = (['target', 'source'] as const).filter((side) => run.apps[side]);
  const answers = sides.map((side) =>
    getFrom(run, side, appOf(run, side).info.url, MAX_BYTES).then(isPage, () => false),
  );
  return (await Promise.all(answers)).includes(true);
}
