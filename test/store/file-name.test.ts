import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fileNameOf } from '../../src/store/file-name.js';

const place = (fields) => ({ route: '/', viewport: '1280x720', browser: 'chromium', ...fields });

describe('fileNameOf', () => {
  it('is readable', () => {
    expect(fileNameOf(place({}))).toMatch(/^home_1280x720_chromium_\w{12}$/);
    expect(fileNameOf(place({ route: '/Cafés/42', as: 'shopper' }))).toMatch(/^cafes-42_shopper_1280x720_/);
  });

  it('keeps apart places that a disk or a slug would confuse', () => {
    const routes = [
      '/',
      '/home',
      '/製品',
      '/会社',
      '/About',
      '/about',
      '/about/',
      '/a/b',
      '/a-b',
      '/a?b',
      '/é',
      '/e\u0301',
    ];
    const places = [
      ...[...routes, `/${'x'.repeat(300)}1`, `/${'x'.repeat(300)}2`].map((route) => ({ route })),
      ...['device', 'as', 'flow', 'step', 'viewport', 'browser'].map((key) => ({ [key]: 'firefox' })),
    ];
    expect(new Set(places.map((fields) => fileNameOf(place(fields)).toLowerCase())).size).toBe(places.length);
  });

  it('is short and safe on any disk', () => {
    const text = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.string({ size: 'large' }),
      fc.constantFrom('CON', '/../..'),
    );
    fc.assert(
      fc.property(fc.record({ route: text, device: text, as: text, flow: text, step: text }), (fields) => {
        expect(fileNameOf(place(fields))).toMatch(/^[a-z0-9][a-z0-9_-]{20,90}$/);
      }),
    );
  });
});
