// A Puppeteer page's mouse, keyboard and frames, as the port offers them.
import type { KeyInput, Page, Frame as PuppeteerFrame } from 'puppeteer-core';
import type { Frame, Input } from './port.js';

export const inputOf = ({ mouse, keyboard }: Page): Input => ({
  move: ({ x, y }) => mouse.move(x, y),
  click: ({ x, y }, count) => mouse.click(x, y, { count }),
  button: (state) => mouse[state](),
  type: (text) => keyboard.type(text),
  async press(keys) {
    for (const key of keys) await keyboard.down(key as KeyInput);
    for (const key of keys.toReversed()) await keyboard.up(key as KeyInput);
  },
});

const adaptFrame = (frame: PuppeteerFrame): Frame => ({
  evaluate: (expression) => frame.evaluate(expression),
  async offset() {
    const owner = await frame.frameElement();
    const corner = (await owner?.boxModel())?.content[0];
    await owner?.dispose();
    return corner && { x: corner.x, y: corner.y };
  },
});

export function framesOf(page: Page): [Frame, ...Frame[]] {
  // A frame whose request is still open has no document to evaluate in.
  const inner = page.frames().filter((frame) => frame !== page.mainFrame() && frame.url() !== '');
  return [adaptFrame(page.mainFrame()), ...inner.map(adaptFrame)];
}
