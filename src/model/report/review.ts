// What `uiv review` and the page that it serves tell each other.

export type Decision = (
  | { action: 'accept'; ids: string[]; reason: string }
  /** The ids of entries in the accepted file. */
  | { action: 'take-back'; ids: string[] }
  /** Indexes into the report's pages. With none, the whole run. */
  | { action: 'approve'; pages?: number[] }
) & {
  /** The reader said yes to the reply's `question`. */
  confirmed?: boolean;
};

export interface DecisionReply {
  /** What was written, as a sentence. */
  done?: string;
  error?: string;
  /** Nothing is written until the decision comes again, confirmed. */
  question?: string;
  /** The report as it now stands. */
  html?: string;
}

/** What the HTML report needs in order to offer decisions. */
export interface Reviewing {
  /** The entries of the accepted file. */
  accepted: { id: string; rule: string; message: string; reason: string }[];
  /** Indexes into the report's pages: those that approving would add to the baseline, or change there. */
  approvable: number[];
}
