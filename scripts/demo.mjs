// `npm run demo`: sets up, then compares the demo shop with its port. Arguments go to `uiv run`.
import { node, setUp, uiv } from './steps.mjs';

const failure = await setUp(['chromium']);
process.exitCode =
  failure?.code ?? (await node([uiv, 'run', 'scenarios/migration.yaml', ...process.argv.slice(2)]));
