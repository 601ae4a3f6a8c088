import type { RunOutcome } from '../judge/report.js';
import { InfraError } from '../model/error.js';
import type { Secrets } from '../store/secrets.js';

/** Every report is made from what this gives, once all the run's secrets are known. */
export function redactOutcome({ obstacles, pages, ...rest }: RunOutcome, secrets: Secrets): RunOutcome {
  const clean = (text?: string): string | undefined => text && secrets.inText(text);
  return {
    ...secrets.inData(rest),
    pages: pages.map((page) => secrets.inData(page)),
    obstacles: obstacles.map(
      ({ rule, message, mend, output }) =>
        new InfraError(rule, secrets.inText(message), clean(mend), clean(output)),
    ),
  };
}
