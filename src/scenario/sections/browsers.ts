import type { BrowserSettings, Engine } from '../../model/scenario.js';
import type { Field } from '../field.js';
import type { BrowserInput } from '../input.js';

export function readBrowsers(
  inputs: BrowserInput[] = [{ name: 'chromium' }],
  field: Field,
): BrowserSettings[] {
  const browsers = new Map<Engine, BrowserSettings>();
  for (const [index, { name, executablePath: written }] of inputs.entries()) {
    const at = field.at(index, 'executablePath');
    const path = written && at.resolvePath(written);
    const earlier = browsers.get(name)?.executablePath;
    if (path && earlier && path !== earlier)
      at.refuse(`is a second program for ${name}`, 'Keep one: a run uses each engine once.');
    browsers.set(name, { name, executablePath: earlier ?? path });
  }
  return [...browsers.values()];
}
