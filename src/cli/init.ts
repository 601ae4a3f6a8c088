import { CI_SYSTEMS } from '../init/ci.js';
import { init } from '../init/init.js';
import { plainText } from '../report/plain-text.js';
import { InputError } from '../util/error.js';

export async function initCommand(flags: { ci?: string; from?: string }): Promise<number> {
  const ci = CI_SYSTEMS.find((name) => name === flags.ci?.toLowerCase());
  if (flags.ci !== undefined && !ci)
    throw new InputError(`--ci: ${JSON.stringify(flags.ci)} is not ${CI_SYSTEMS.join(' or ')}.`);
  for (const line of await init(process.cwd(), { ci, from: flags.from }))
    process.stdout.write(`${plainText(line)}\n`);
  return 0;
}
