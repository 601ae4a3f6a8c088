// Fills in a form that no step describes, submits it, and observes what comes of it.
import { randomBytes } from 'node:crypto';
import type { RequestStart } from '../../browser/port.js';
import type {
  FillableField,
  FillableForm,
  FormKind,
  FormQuery,
  Locator,
  Step,
  Submission,
} from '../../model/index.js';
import { REDACTED } from '../../text/secret-names.js';
import { listSome, quote } from '../../text/text.js';
import { appRelative, withoutQuery } from '../../url/url.js';
import { isThirdParty } from '../third-party.js';
import type { Visit } from '../visit.js';
import { click, fill, select, setChecked, upload } from './actions.js';
import { chooseForm, isTextual, kindOf } from './form-kind.js';
import { entriesSent, outcomeOf } from './form-outcome.js';
import { givenValue, madeUpValue } from './form-values.js';
import { act, keepTrying, notYet, passTime, type Player, StepFailure } from './player.js';

const MAX_FIELDS = 60;
/** A page that has shown nothing yet gets this many more seconds of its own time. */
const MAX_LATE_SECONDS = 3;
const TEST_FILE = { name: 'uiv-test.txt', type: 'text/plain', base64: btoa('A test file, sent by uiv.\n') };

type Submit = Extract<Step, { action: 'submit' }>;
type Listed = { form: FillableForm; index: number };

const partOf = ({ index }: Listed, part: number | 'button'): Locator => ({
  by: 'formPart',
  value: `${index}.${part}`,
});

const findForm = (visit: Visit, wish: FormQuery): Promise<Listed> =>
  keepTrying(visit, async () => {
    const forms = await visit.ask('listForms');
    const index = chooseForm(forms, wish);
    const form = forms[index];
    const others = forms.map(
      (other) =>
        `a ${kindOf(other)} form with ${listSome(other.fields.map(({ label, name }) => quote(label || name)))}`,
    );
    return form ? { form, index } : notYet('the page has no such form', others.slice(0, 3));
  });

/** `username` and `query` stand for the first text field of a login and of a search, whatever it is called. */
function valueFor(field: FillableField, form: FillableForm, values: Submit['values']): string | undefined {
  const kind = kindOf(form);
  const aliases =
    kind === 'login' ? [values['username'], values['email']] : kind === 'search' ? [values['query']] : [];
  const isFirst = field === form.fields.find(isTextual);
  return (
    givenValue(field, values) ??
    (isFirst ? [...aliases, values['*']].find((value) => value !== undefined) : undefined)
  );
}

/** Gives the text that the field now holds, where uiv entered any. */
async function fillField(
  player: Player,
  locator: Locator,
  field: FillableField,
  given: string | undefined,
  madeUp: string,
): Promise<string | undefined> {
  const { visit } = player;
  if (field.type === 'checkbox' || field.type === 'radio') {
    if (given !== undefined || field.required || field.type === 'radio')
      await setChecked(visit, locator, !/^(false|no|off|0)$/i.test(given ?? ''));
  } else if (field.type === 'select') {
    const option = given ?? (field.filled ? undefined : field.options?.[0]);
    if (option !== undefined) await select(player, locator, [option]);
  } else if (field.type === 'file') {
    if (field.required) await upload(visit, locator, [TEST_FILE]);
  } else if (given !== undefined || !field.filled) {
    await fill(player, locator, given ?? madeUp);
    return given ?? madeUp;
  }
  return undefined;
}

/** The form is listed anew for each field, since filling one may bring others or draw them all again. */
async function fillForm(
  player: Player,
  { form: wish, values }: Submit,
  tag: string,
): Promise<Listed & { entered: Set<string> }> {
  const [done, entered] = [new Set<string>(), new Set<string>()];
  for (;;) {
    const listed = await findForm(player.visit, wish);
    const { form } = listed;
    const keyOf = ({ type, name, label }: FillableField, at: number): string =>
      (type === 'radio' ? name : `${name} ${label}`).trim() || String(at);
    const at = form.fields.findIndex((field, index) => !done.has(keyOf(field, index)));
    const field = form.fields[at];
    if (!field || done.size >= MAX_FIELDS) return { ...listed, entered };
    done.add(keyOf(field, at));
    const given = valueFor(field, form, values);
    if (field.type === 'radio') {
      const group = form.fields.filter(({ type, name }) => type === 'radio' && name === field.name);
      const choice =
        group.find(({ label }) => label.toLowerCase() === given?.toLowerCase()) ??
        group.find(({ filled }) => filled) ??
        field;
      await setChecked(player.visit, partOf(listed, form.fields.indexOf(choice)), true);
      continue;
    }
    // An account can be made only once, and both apps may keep theirs in one place.
    const madeUp = madeUpValue(field).replace(/^uiv/, kindOf(form) === 'signup' ? `uiv${tag}` : 'uiv');
    const text = await fillField(player, partOf(listed, at), field, given, madeUp);
    if (text) entered.add(text);
  }
}

/** Of all that the page asked for, the request that holds most of what was entered, else the first that writes. */
function carrierOf(sent: RequestStart[], entered: Set<string>): RequestStart | undefined {
  const score = (request: RequestStart): number =>
    2 * entriesSent(request).filter(([, value]) => entered.has(value)).length +
    Number(request.method !== 'GET');
  return sent.filter((request) => score(request) > 0).sort((a, b) => score(b) - score(a))[0];
}

async function send(visit: Visit, listed: Listed): Promise<void> {
  if (listed.form.button !== undefined) return click(visit, partOf(listed, 'button'));
  await click(
    visit,
    partOf(
      listed,
      Math.max(
        0,
        listed.form.fields.findIndex(({ type }) => !/^(textarea|select|checkbox|radio|file)$/.test(type)),
      ),
    ),
  );
  await act(visit, () => visit.tab.input.press(['Enter']));
}

function payloadOf(
  player: Player,
  request: RequestStart,
  entered: Set<string>,
  tag: string,
): Submission['payload'] {
  const shown = (key: string, value: string): string | null => {
    if (!entered.has(value) && value !== '') return null;
    return value && (/pass|secret|token/i.test(key) || player.secrets.inText(value) !== value)
      ? REDACTED
      : value.replace(tag, '');
  };
  return Object.fromEntries(
    entriesSent(request)
      .slice(0, 200)
      .map(([key, value]) => [key, shown(key, value)]),
  );
}

export async function submitForm(player: Player, step: Submit): Promise<Submission> {
  const { visit } = player;
  const { appUrl, timeouts } = visit.settings;
  const tag = randomBytes(3).toString('hex');
  const atFirst = await visit.ask('formSignals');
  const { entered, ...listed } = await fillForm(player, step, tag);
  const kind: FormKind = kindOf(listed.form);
  const filledIn = await visit.ask('formSignals');
  // A search may answer as it is typed, and a field may complain as it is left.
  const before = { ...atFirst, lines: kind === 'search' ? atFirst.lines : filledIn.lines };
  const [url, documents, errors] = [
    visit.tab.url(),
    visit.documents(),
    visit.console.snapshot().entries.length,
  ];
  const sent: RequestStart[] = [];
  const watch = (request: RequestStart): void => {
    if (/^(document|frame|api)$/.test(request.type) && !isThirdParty(appUrl, request.url)) sent.push(request);
  };
  if (listed.form.buttonDisabled && !step.mustSucceed)
    return { kind, outcome: 'validation-shown', evidence: 'its button stays disabled' };
  visit.watchers.add(watch);
  await send(visit, listed);

  for (let second = 0; ; second++) {
    const carrier = carrierOf(sent, entered);
    const request =
      carrier &&
      visit.requests
        .snapshot()
        .records.findLast(
          ({ method, url: asked }) =>
            method === carrier.method && carrier.url.startsWith(asked.replace(/…$/, '')),
        );
    const loaded = visit.documents() > documents;
    const result = outcomeOf({
      before,
      after: await visit.ask('formSignals'),
      request,
      pageStatus: loaded ? visit.requests.lastDocument()?.status : undefined,
      navigated: loaded || visit.tab.url() !== url,
      thrown: visit.console
        .snapshot()
        .entries.slice(errors)
        .find(({ origin, thirdParty }) => !thirdParty && /exception|rejection/.test(origin))?.text,
    });
    if (result.outcome === 'no-response' && second < MAX_LATE_SECONDS) {
      await passTime(visit, 1000, timeouts.stepMs);
      continue;
    }
    visit.watchers.delete(watch);
    if (step.mustSucceed && result.outcome !== 'success') throw new StepFailure(result.evidence);
    return {
      kind,
      ...result,
      request: carrier && {
        method: carrier.method,
        url: withoutQuery(appRelative(appUrl, carrier.url)),
        status: request?.status,
      },
      payload: carrier && payloadOf(player, carrier, entered, tag),
    };
  }
}
