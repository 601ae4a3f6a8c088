// Runs before each file that needs no browser.
import { setUpNextFile } from './per-file.js';

setUpNextFile();
