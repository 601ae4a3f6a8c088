import { CI_SYSTEMS } from '../init/ci.js';
import { init } from '../init/init.js';
import { plainText } from '../report/plain-text.js';
import { InputError } from '../util/error.js';
import { confirm } from './consent.js';

export interface InitFlags {
  ci?: string;
  from?: string;
  yes?: boolean;
  against?: string;
  shards?: string;
}

/** GitLab runs no more copies of one job. */
const MAX_SHARDS = 200;

function shardsOf({ shards, ci }: InitFlags): number | undefined {
  if (shards === undefined) return undefined;
  if (!/^[1-9]\d*$/.test(shards) || Number(shards) > MAX_SHARDS)
    throw new InputError(`--shards: ${JSON.stringify(shards)} is not a number from 1 to ${MAX_SHARDS}.`);
  if (ci === undefined)
    throw new InputError('--shards is for a pipeline.', 'Add --ci github or --ci gitlab.');
  return Number(shards);
}

export async function initCommand(flags: InitFlags): Promise<number> {
  const ci = CI_SYSTEMS.find((name) => name === flags.ci?.toLowerCase());
  if (flags.ci !== undefined && !ci)
    throw new InputError(`--ci: ${JSON.stringify(flags.ci)} is not ${CI_SYSTEMS.join(' or ')}.`);
  if (flags.against?.trim() === '')
    throw new InputError('--against is empty.', 'Name a branch, such as main.');
  for (const line of await init(process.cwd(), { ...flags, ci, shards: shardsOf(flags), confirm }))
    process.stdout.write(`${plainText(line)}\n`);
  return 0;
}
