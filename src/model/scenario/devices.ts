import type { Engine, Viewport } from '../place.js';

export interface Device {
  label: string;
  viewport: Viewport;
  /** Device pixels for each CSS pixel. */
  scale: number;
  engine: Engine;
  /** `{major}` stands for the version of the browser that plays the device. */
  userAgent: string;
}

const safariOn = (hardware: string): string =>
  `Mozilla/5.0 (${hardware} OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1`;
const chromeOn = (model: string): string =>
  `Mozilla/5.0 (Linux; Android 14; ${model}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{major}.0.0.0 Mobile Safari/537.36`;

const IPHONE = { engine: 'webkit', userAgent: safariOn('iPhone; CPU iPhone') } as const;
const IPAD = { engine: 'webkit', userAgent: safariOn('iPad; CPU') } as const;

export const DEVICES = {
  'iphone-14-pro': { ...IPHONE, label: 'iPhone 14 Pro', viewport: { width: 393, height: 852 }, scale: 3 },
  'iphone-se': { ...IPHONE, label: 'iPhone SE', viewport: { width: 375, height: 667 }, scale: 2 },
  'pixel-7': {
    label: 'Pixel 7',
    viewport: { width: 412, height: 915 },
    scale: 2.625,
    engine: 'chromium',
    userAgent: chromeOn('Pixel 7'),
  },
  'galaxy-s23': {
    label: 'Galaxy S23',
    viewport: { width: 360, height: 780 },
    scale: 3,
    engine: 'chromium',
    userAgent: chromeOn('SM-S911B'),
  },
  'ipad-pro': { ...IPAD, label: 'iPad Pro', viewport: { width: 1024, height: 1366 }, scale: 2 },
  'ipad-mini': { ...IPAD, label: 'iPad mini', viewport: { width: 768, height: 1024 }, scale: 2 },
} satisfies Record<string, Device>;

export type DeviceName = keyof typeof DEVICES;

export const DEVICE_NAMES = Object.keys(DEVICES) as DeviceName[];
