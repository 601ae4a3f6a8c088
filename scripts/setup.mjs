// `npm run setup`: dependencies, build and the three browsers.
import { setUp } from './steps.mjs';

process.exitCode = (await setUp())?.code ?? 0;
