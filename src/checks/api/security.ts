// Judges the probes: what is protected must not answer without login, and no parameter may redirect off-site.
import { type Answer, redirectingParameter, type RequestFacts, type Sight } from '../../model/index.js';
import type { RuleSet } from '../check.js';
import { breakdown, evidenceOf, type Inspection } from './api.js';

export const securityRules: RuleSet = {
  name: 'security',
  defaults: { harm: 'broken', recheck: 'never', advice: 'Close the security gaps' },
  rules: {
    'security/no-login': {
      severity: 'block',
      priority: 'P0',
      neverDemoted: true,
      summary: 'A `protected` route or a secured operation answers without login.',
      fix: 'Answer 401 or 403, or redirect to the login page.',
    },
    'security/open-redirect': {
      severity: 'block',
      priority: 'P0',
      neverDemoted: true,
      summary: 'A parameter sends the visitor to any site that it names.',
      fix: 'Resolve the address, and redirect only where its origin is your own or on a list.',
    },
  },
};

const REFUSAL =
  /unauthori[sz]ed|unauthenticated|forbidden|access denied|not (authori[sz]ed|authenticated|allowed|logged|signed)|(please|must|need to|have to) (be )?(log|sign)(ged|ed)?[ -]?in|(log|sign)[ -]?in (to|with|first|required)\b|authentication (is )?required|(not|n.t) have (permission|access)/i;
const LOGIN_PATH = /\/(log[_-]?in|sign[_-]?in|auth|sso)\b/i;
/** A page that says more than this shows more than a refusal. */
const MAX_REFUSAL_LENGTH = 400;

const turnsAway = ({ hasPasswordField, text, landing }: Sight): boolean =>
  landing !== undefined || hasPasswordField || (text.length <= MAX_REFUSAL_LENGTH && REFUSAL.test(text));

function inspectRedirect({ operation }: RequestFacts, answer: Answer): Inspection {
  if (!answer.reply) return { facts: [], unchecked: `The probe got no answer: ${answer.failure}.` };
  const name = redirectingParameter(answer.reply);
  if (name === undefined) return { facts: [] };
  const message = `${operation} redirects to any site that ${name ? `its parameter ${name}` : 'a parameter'} names`;
  return {
    facts: [{ rule: 'security/open-redirect', cause: operation, message, details: evidenceOf(answer) }],
  };
}

function inspectAnonymous(request: RequestFacts, answer: Answer): Inspection {
  const broken = breakdown(request, answer);
  if (broken || !answer.reply) return { facts: broken ? [broken] : [] };
  const { status, sight, furtherIn } = answer.reply;
  const isUnclear = furtherIn !== undefined && !LOGIN_PATH.test(furtherIn);
  const unread = isUnclear
    ? `It redirects to ${furtherIn}, and uiv follows no redirect here. Mark that route as protected in its place.`
    : answer.reply.unread;
  if (status === 401 || status === 403 || (status >= 300 && status < 400 && !isUnclear)) return { facts: [] };
  if (status >= 400)
    return { facts: [], unchecked: `It answers ${status}, which does not show whether it asks for a login.` };
  if (unread) {
    const message = `The security check could not judge ${request.operation}. ${unread}`;
    return { facts: [{ rule: 'security/not-run', cause: request.operation, message }], unchecked: unread };
  }
  if (sight && turnsAway(sight)) return { facts: [] };
  const demand = request.secured ? 'the OpenAPI file asks for one' : 'the route is protected';
  const message = `${request.operation} answers ${status} without login, though ${demand}`;
  return {
    facts: [{ rule: 'security/no-login', cause: request.operation, message, details: evidenceOf(answer) }],
  };
}

export const inspectProbe = (request: RequestFacts, answer: Answer): Inspection =>
  (request.purpose === 'redirect' ? inspectRedirect : inspectAnonymous)(request, answer);
