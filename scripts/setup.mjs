// `npm run setup`: dependencies, build and browser.
import { setUp } from './steps.mjs';

process.exitCode = (await setUp())?.code ?? 0;
