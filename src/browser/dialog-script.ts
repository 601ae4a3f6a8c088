// For engines that accept every dialog by themselves: the page is given another answer, once.
import type { DialogAnswer } from '../model/index.js';
import { allOrLog } from '../util/debug.js';
import type { Frame } from './port.js';

const script = (answer: DialogAnswer): string => `{
  const { accept, text } = ${JSON.stringify(answer)};
  const originals = { alert, confirm, prompt };
  for (const [name, original] of Object.entries(originals))
    window[name] = (...args) => {
      Object.assign(window, originals);
      const given = original.apply(window, args);
      return name === 'confirm' ? accept : name !== 'prompt' ? given : accept ? (text ?? given) : null;
    };
}`;

export async function answerInPage(frames: Frame[], answer: DialogAnswer): Promise<void> {
  await allOrLog(
    'preparing the answer to a dialog',
    frames.map((frame) => frame.evaluate(`(() => ${script(answer)})()`)),
  );
}
