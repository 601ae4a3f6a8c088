import { judge, judgeStep } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf((given) => (given.flow ? judgeStep(given) : judge(given)));

const field = (more) => ({
  name: 'email',
  type: 'email',
  label: 'Email',
  constraints: {},
  state: {},
  hints: {},
  ...more,
});
const form = (fields, more) => ({ forms: [{ method: 'post', action: '/join', fields, ...more }] });
const fields = (before, after) => ({ source: form([field(before)]), target: form([field(after)]) });
const withHidden = (name) => ({
  source: form([field(), field({ name, type: 'hidden', label: undefined })]),
  target: form([field()]),
});
const sent = (before, after) => ({ source: form([field()], before), target: form([field()], after) });

rule('forms/field-lost', {
  given: withHidden('plan'),
  severity: 'block',
  says: 'Hidden field plan is missing',
  nearMiss: withHidden('csrf_token'),
});

rule(
  'forms/field-renamed',
  {
    given: fields({}, { name: 'mail' }),
    severity: 'block',
    says: '"Email" (email) is now named mail',
    nearMiss: fields({ name: ':r1:' }, { name: ':r2:' }),
  },
  {
    'to no name': { given: fields({}, { name: undefined }), says: 'lost its name' },
  },
);

rule(
  'forms/method',
  {
    given: sent({}, { method: 'get' }),
    severity: 'block',
    says: 'has method post → get',
    nearMiss: sent({ method: undefined, action: undefined }, {}),
  },
  {
    "a script's form that is gone": {
      given: sent({ method: 'get', action: undefined }, { method: undefined, action: undefined }),
      severity: 'warn',
      says: 'its fields are in no form',
    },
  },
);

rule('forms/action', {
  given: sent({}, { action: '/leave' }),
  severity: 'block',
  says: 'has action /join → /leave',
  nearMiss: sent({ action: undefined }, { action: '/' }),
});

rule('forms/type', {
  given: fields({}, { type: 'text' }),
  severity: 'warn',
  says: 'has type email → text',
  nearMiss: {
    source: form([field(), field({ name: 'age', type: 'number' })]),
    target: form([field({ name: 'age', type: 'number' }), field()]),
  },
});

rule('forms/constraint', {
  given: fields({ constraints: { required: '' } }, {}),
  severity: 'warn',
  says: 'is no longer required',
  nearMiss: fields(
    { constraints: { required: '', maxlength: '80' } },
    { constraints: { maxlength: '80', required: '' } },
  ),
});

/** The field's settings differ between two visits to each app. */
const varying = { noise: { words: {}, aspects: ['field email settings'], regions: [] } };

rule('forms/state', {
  given: fields({}, { state: { disabled: '' } }),
  severity: 'warn',
  says: 'is now disabled',
  nearMiss: { ...fields({}, { state: { disabled: '' } }), both: varying },
});

const placeholders = fields({ hints: { placeholder: 'ada@' } }, { hints: { placeholder: 'bob@' } });
rule('forms/hint', {
  given: placeholders,
  severity: 'warn',
  says: 'placeholder "ada@" → "bob@"',
  nearMiss: { ...placeholders, both: varying },
});

rule('forms/choices', {
  given: fields({ choices: ['Daily', 'Weekly'] }, { choices: ['Daily'] }),
  severity: 'warn',
  says: 'lost the choice "Weekly"',
  nearMiss: fields({ choices: ['Daily', 'Weekly'] }, { choices: ['Weekly', 'Daily'] }),
});

const submission = (more) => ({
  submission: { kind: 'contact', outcome: 'success', evidence: 'it says so', ...more },
});
const submitted = (before, after) => ({
  flow: { kind: 'form' },
  source: before && submission(before),
  target: submission(after),
});

rule(
  'forms/outcome',
  {
    given: submitted({}, { outcome: 'error' }),
    severity: 'block',
    says: 'ends in error (it says so), but in success on the source',
    nearMiss: submitted({}, { evidence: 'it leads to /thanks' }),
  },
  {
    'where the source does not succeed': {
      given: submitted({ outcome: 'error' }, {}),
      severity: 'warn',
      says: 'but in error on the source',
    },
  },
);

rule('forms/payload', {
  given: submitted({ payload: { name: 'Ada', topic: 'Tea' } }, { payload: { name: 'Ada' } }),
  severity: 'warn',
  says: '"topic" no longer sent',
  nearMiss: submitted({ payload: { name: 'Ada', token: null } }, { payload: { token: null, name: 'Ada' } }),
});

rule(
  'forms/not-accepted',
  {
    given: submitted(null, { outcome: 'no-response' }),
    severity: 'warn',
    says: 'ends in no-response',
    nearMiss: submitted(null, { kind: 'login', outcome: 'error' }),
  },
  {
    'refused values': {
      given: submitted(null, { outcome: 'validation-shown' }),
      severity: 'info',
      says: 'validation-shown',
    },
    'on both apps': {
      given: submitted({ outcome: 'error' }, { outcome: 'error' }),
      severity: 'info',
      says: 'on both apps',
    },
  },
);
