// Input as WebDriver's actions, which its classic and BiDi protocols share.
import type { Point } from '../model/index.js';
import type { Input } from './port.js';

export type ActionSource = { id: string; type: 'pointer' | 'key'; actions: object[] };

/** WebDriver gives each key that has no character a code point, counted from U+E000. */
const KEY_CODES: Record<string, number> = {
  Backspace: 0x03,
  Tab: 0x04,
  Enter: 0x06,
  '\n': 0x06,
  '\t': 0x04,
  Shift: 0x08,
  Control: 0x09,
  Alt: 0x0a,
  Pause: 0x0b,
  Escape: 0x0c,
  Space: 0x0d,
  PageUp: 0x0e,
  PageDown: 0x0f,
  End: 0x10,
  Home: 0x11,
  ArrowLeft: 0x12,
  ArrowUp: 0x13,
  ArrowRight: 0x14,
  ArrowDown: 0x15,
  Insert: 0x16,
  Delete: 0x17,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 0x31 + index])),
  Meta: 0x3d,
};

function valueOf(key: string): string {
  const code = KEY_CODES[key];
  return code === undefined ? key : String.fromCodePoint(0xe000 + code);
}

const down = (key: string): object => ({ type: 'keyDown', value: valueOf(key) });
const up = (key: string): object => ({ type: 'keyUp', value: valueOf(key) });
const moveTo = ({ x, y }: Point): object => ({
  type: 'pointerMove',
  x: Math.floor(x),
  y: Math.floor(y),
  duration: 0,
});
const CLICK = [
  { type: 'pointerDown', button: 0 },
  { type: 'pointerUp', button: 0 },
];

export function actionInput(perform: (source: ActionSource) => Promise<void>): Input {
  const mouse = (actions: object[]): Promise<void> => perform({ id: 'mouse', type: 'pointer', actions });
  const keyboard = (actions: object[]): Promise<void> => perform({ id: 'keyboard', type: 'key', actions });
  return {
    move: (point) => mouse([moveTo(point)]),
    click: (point, count) => mouse([moveTo(point), ...CLICK, ...(count === 2 ? CLICK : [])]),
    button: (state) => mouse([{ type: state === 'down' ? 'pointerDown' : 'pointerUp', button: 0 }]),
    type: (text) => keyboard(Array.from(text).flatMap((key) => [down(key), up(key)])),
    press: (keys) => keyboard([...keys.map(down), ...keys.toReversed().map(up)]),
  };
}
