// What is worth saying of the measuring itself, and of Lighthouse's score.
import type { PerfPair, PerfRecord, RuleId } from '../../model/index.js';
import { listSome, plural, withoutNumbers } from '../../text/text.js';
import type { PerfFact } from './facts.js';

export function runFacts({
  side,
  samples,
  failures,
  lighthouse,
  lighthouseFailures,
  devServer,
  approved,
}: PerfRecord): PerfFact[] {
  const app = approved ? 'baseline' : side;
  const facts: PerfFact[] = [];
  const add = (rule: RuleId, lead: string, reason = ''): void =>
    void facts.push({
      rule,
      change: 'new',
      cause: `${side} ${withoutNumbers(reason)}`,
      message: `${lead}${reason}`,
    });
  const [failure, lighthouseFailure] = [failures.at(-1), lighthouseFailures.at(-1)];
  if (failure && samples.length === 0)
    add('perf/not-run', `The performance of the ${app} could not be measured: `, failure);
  else if (failure)
    add(
      'perf/failed-run',
      `${failures.length} of ${plural(failures.length + samples.length, 'load')} of the ${app} failed, and the rest were used: `,
      failure,
    );
  if (lighthouseFailure)
    add(
      lighthouse ? 'perf/failed-run' : 'perf/lighthouse-failed',
      lighthouse
        ? `A Lighthouse run on the ${app} failed, and another was used: `
        : `Lighthouse has no score for the ${app}: `,
      lighthouseFailure,
    );
  if (devServer && samples.length > 0) {
    const consequence = side === 'target' ? ', and budgets warn rather than block' : '';
    add(
      'perf/dev-server',
      `The ${approved ? 'baseline was measured on' : `${side} is`} a development server, so its sizes and times mean little${consequence}`,
    );
  }
  return facts;
}

export function scoreFacts({ target, reference }: PerfPair, minScore: number | undefined): PerfFact[] {
  if (!target.lighthouse || minScore === undefined || target.lighthouse.score >= minScore) return [];
  const { score, scores, savings, report } = target.lighthouse;
  const before = reference?.lighthouse?.score;
  const gains = listSome(savings.slice(0, 2).map(({ title }) => `"${title}"`));
  return [
    {
      rule: 'perf/lighthouse-score',
      change: before !== undefined && before < minScore ? 'existing' : 'new',
      severity: target.devServer ? 'warn' : undefined,
      cause: target.place.route,
      message: `Lighthouse scores ${score}${before === undefined ? '' : ` (it was ${before})`}, under the minimum of ${minScore}${gains && `; the largest savings are ${gains}`}`,
      extent: [90, 80, 70, 60, 50, 40, 30, 20, 10]
        .filter((mark) => score < mark)
        .map((mark) => `under ${mark}`),
      details: { scores: scores.join(', '), ...(report && { report }) },
    },
  ];
}
