import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { afterAll } from 'vitest';
import { InputError } from '../../src/util/error.js';
import { loadScenario, type LoadOptions } from '../../src/scenario/load.js';
import { forEachFile } from '../support/per-file.js';

/** A temporary project with the folders app, dist and scenarios. */
export let cwd = '';
forEachFile(() => {
  cwd = realpathSync(mkdtempSync(join(tmpdir(), 'uiv-scenario-')));
  for (const folder of ['app', 'dist', 'scenarios']) mkdirSync(join(cwd, folder));
  afterAll(() => rmSync(cwd, { recursive: true, force: true }));
});

export const TARGET = 'target: http://localhost:3000\n';

export function load(content: string | Uint8Array, options: LoadOptions = {}, name = 'uiv.yaml') {
  writeFileSync(join(cwd, name), content);
  return loadScenario(name, { cwd, env: {}, ...options });
}

/** The message of the InputError that a load must end in. */
export const refusal = (loading: Promise<unknown>) =>
  loading.then(
    () => Promise.reject(new Error('The scenario was accepted.')),
    (error) => (error instanceof InputError ? error.message : Promise.reject(error)),
  );

export const publishedSchema = JSON.parse(
  readFileSync(new URL('../../schemas/scenario.schema.json', import.meta.url), 'utf8'),
);

const editor = new Ajv({ strict: true, strictRequired: false, code: { optimize: false } });

/** What an editor does with the schema. */
export const editorAccepts = (data: unknown) => editor.validate(publishedSchema, data);
