// The task list on stderr: redrawn on a terminal, plain lines elsewhere.
import { Listr, ListrLogger, ListrLogLevels, type ListrTask, ProcessOutput } from 'listr2';
import type { Progress } from '../jobs/context.js';
import { plainText } from '../report/plain-text.js';
import { formatDuration } from '../text/text.js';

export interface Stage {
  title: string;
  /** What it returns stays on show as its result. */
  run(progress: Progress): Promise<string | void>;
}

const isLive = (): boolean => process.stderr.isTTY && process.env['TERM'] !== 'dumb' && !process.env['CI'];

function toTask(stage: Stage | Stage[], onFailure: (error: unknown, title: string) => void): ListrTask {
  if (Array.isArray(stage)) {
    return {
      task: (_, task) =>
        task.newListr(
          stage.map((part) => toTask(part, onFailure)),
          { concurrent: true },
        ),
    };
  }
  return {
    title: stage.title,
    async task(_, task) {
      try {
        const say = (status: string): void => void (task.output = plainText(status));
        const outcome = await stage.run({ say, counter: (noun, total) => counter(noun, total, say) });
        if (outcome) task.title = `${stage.title}: ${plainText(outcome)}`;
      } catch (error) {
        onFailure(error, stage.title);
        // The reason is told once, in the closing summary. listr2 would print a message at each level.
        throw new Error('');
      }
    },
  };
}

/** Runs the stages in order, those in an inner list side by side. Rejects with the first failure. */
export async function runStages(stages: (Stage | Stage[])[], shown: boolean): Promise<void> {
  const failures: unknown[] = [];
  const logger = new ListrLogger({
    useIcons: true,
    processOutput: new ProcessOutput(process.stderr, process.stderr),
  });
  const onFailure = (error: unknown, title: string): void => {
    failures.push(error);
    if (shown && !isLive()) logger.log(ListrLogLevels.FAILED, title);
  };
  const list = new Listr(
    stages.map((stage) => toTask(stage, onFailure)),
    {
      // Its own handler would exit before uiv has stopped the apps.
      registerSignalListeners: false,
      forceTTY: isLive(),
      fallbackRendererCondition: !isLive(),
      silentRendererCondition: !shown,
      rendererOptions: { logger, collapseSubtasks: false },
      fallbackRendererOptions: { logger },
    },
  );
  await list.run().catch((error: unknown) => {
    throw failures[0] ?? error;
  });
}

/** Counts finished items aloud: each one on a terminal, each tenth of the way in a log. */
function counter(noun: string, total: () => number, say: (status: string) => void): () => void {
  const startedMs = performance.now();
  let [done, saidTenths] = [0, 0];
  return () => {
    const tenths = Math.floor((10 * ++done) / total());
    if (!isLive() && (tenths <= saidTenths || done === total())) return;
    saidTenths = tenths;
    const leftMs = ((performance.now() - startedMs) / done) * (total() - done);
    say(`${done}/${total()} ${noun}, about ${formatDuration(Math.ceil(leftMs / 1000) * 1000)} left`);
  };
}
