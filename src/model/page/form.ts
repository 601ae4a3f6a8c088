// A form as uiv sees it when it fills it in, and what came of submitting it.

export type FormKind = 'login' | 'signup' | 'search' | 'contact' | 'generic';
export type FormOutcome = 'success' | 'error' | 'no-response' | 'validation-shown';

export interface FillableField {
  /** An input's type, `select` or `textarea`. */
  type: string;
  name: string;
  /** Its label, else its placeholder. */
  label: string;
  autocomplete: string;
  required: boolean;
  /** It has a value, or is ticked. */
  filled: boolean;
  min?: string;
  max?: string;
  minLength?: number;
  maxLength?: number;
  /** Of `select`: the labels of the options that have a value. */
  options?: string[];
}

export interface FillableForm {
  method: string;
  /** Whole. */
  action: string;
  /** Its id, class, name, role and heading, which hint at its kind. */
  hints: string;
  /** The fields have no form element around them. */
  loose: boolean;
  fields: FillableField[];
  /** The words on the button that submits it. Absent where it has none. */
  button?: string;
  buttonDisabled: boolean;
}

/** Which of a page's forms is meant. */
export interface FormQuery {
  /** The most wanted first. */
  kinds: FormKind[];
  /** The names and labels of its fields and its button on the reference, by which another app's form is known. */
  traits?: string[];
}

/** What a page shows that can tell how a submission went. */
export interface FormSignals {
  lines: string[];
  /** Text in alerts, and in elements that are styled as errors. */
  alerts: { text: string; styledAsError: boolean }[];
  /** The fields that the page marks as invalid, or that the browser refused. */
  invalidFields: string[];
}

export interface Submission {
  kind: FormKind;
  outcome: FormOutcome;
  /** What showed the outcome, as a clause. */
  evidence: string;
  /** Absent where nothing was sent. */
  request?: { method: string; url: string; status?: number };
  /** By key. A value that uiv did not enter, such as a token, is null. */
  payload?: Record<string, string | null>;
}
