/** A fault that the user can fix. Its message is shown as it is, with no stack trace. */
export class UivError extends Error {
  constructor(
    message: string,
    /** What to do about it, as a sentence. */
    readonly fix?: string,
  ) {
    super(message);
  }
}

/** Bad flags or a bad scenario: nothing is started, and the exit code is 2. */
export class InputError extends UivError {
  /** @deprecated Use `fix`. */
  get mend(): string | undefined {
    return this.fix;
  }
}

export type InfraRule =
  | 'infra/start'
  | 'infra/browser'
  | 'infra/no-routes'
  | 'infra/no-app'
  | 'infra/no-change'
  | 'infra/discovery'
  | 'infra/flow'
  | 'infra/time-limit'
  | 'infra/interrupted'
  | 'infra/no-baseline'
  | 'infra/no-reference'
  | 'infra/not-reached'
  | 'infra/no-check'
  | 'infra/unused-mask'
  | 'infra/pass-rate'
  | 'infra/unused-rule'
  | 'infra/undone'
  | 'infra/internal';

/** The run cannot gather evidence. It becomes an `infra` finding, and the verdict `inconclusive`. */
export class InfraError extends UivError {
  constructor(
    readonly rule: InfraRule,
    message: string,
    fix?: string,
    /** The end of a process's output, where that explains the fault. */
    readonly output?: string,
  ) {
    super(message, fix);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const firstLineOf = (error: unknown): string => messageOf(error).split('\n', 1)[0] ?? '';
