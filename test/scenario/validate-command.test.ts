import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { validateCommand } from '../../src/cli/validate.js';
import { cwd, TARGET } from './project.js';

afterEach(() => void vi.restoreAllMocks());

it('reports on every file, and gives 2 if any is bad', async () => {
  const [good, bad, missing] = ['good.yaml', 'bad.yaml', 'missing.yaml'].map((name) => join(cwd, name));
  writeFileSync(good, `${TARGET}routes: [/, /a]`);
  writeFileSync(bad, `${TARGET}rutes: /`);
  const [stdout, stderr] = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, 'write').mockReturnValue(true),
  );

  expect(await validateCommand([bad, missing, good])).toBe(2);
  expect(stdout.mock.calls.flat()).toEqual([`${good}: valid (target only, 2 routes, 2 viewports)\n`]);
  expect(stderr.mock.calls.flat()).toEqual([
    `${bad}:2:1: unknown key \`rutes\`. Did you mean \`routes\`?\n`,
    `${missing}: there is no such file. Check the path.\n`,
  ]);
  expect(await validateCommand([good])).toBe(0);
});
