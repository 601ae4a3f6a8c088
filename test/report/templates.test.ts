import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { InputError, loadScenario, run } from '../../src/index.js';
import { renderHtml } from '../../src/report/html.js';
import { renderMarkdown } from '../../src/report/markdown.js';
import { project, runScenario, uiv } from '../support/no-browser.js';
import { report } from './reports.js';

const scenario = {
  target: { start: 'node exit.js' },
  report: { templates: './look' },
  api: { requests: '/' },
};

describe('report.templates', () => {
  it('replaces one partial, keeps the others, and adds a style sheet after the built-in ones', () => {
    const dir = project({
      'html/header.hbs': '<header>Acme {{name}}</header>',
      'html/acme.css': 'a{--acme:1}',
    });
    const html = renderHtml(report({ name: '<Shop>' }), dir);
    expect(html).toContain('<header>Acme &lt;Shop&gt;</header>');
    expect(html).toContain('a{--acme:1}</style>');
    expect(html).toContain('What to do first');
  });

  it('gives a whole template the report itself, in a run', async () => {
    const files = {
      'exit.js': 'process.exit(1)',
      'look/markdown/report.hbs': '{{verdict}}{{#each report.findings}}: {{md rule}}{{/each}}',
    };
    const { dir } = await runScenario(scenario, { files });
    expect(readFileSync(join(dir, 'report.md'), 'utf8')).toBe('Inconclusive: infra/start');
  });

  it.each([
    [{ 'look/html/page.hbs': 'one\n{{#if open}}' }, /page\.hbs: Parse error on line 2/],
    [{ 'look/markdown/report.hbs': '{{shout name}}' }, /report\.hbs: It uses the unknown helper shout/],
    [{ 'look/html/report.hbs': '{{> logo}}' }, /there is no html\/logo\.hbs/],
    [{ 'look/report.hbs': '' }, /uiv\.yaml:1:\d+.*contains no templates.*markdown\/report\.hbs/s],
    [{}, /is not a folder/],
  ])('refuses %j before anything starts', async (files, message) => {
    const cwd = project({ ...files, 'uiv.yaml': scenario });
    const error = await loadScenario('uiv.yaml', { cwd })
      .then((loaded) => run(loaded))
      .catch((refusal) => refusal);
    expect(error).toBeInstanceOf(InputError);
    expect(`${error.message} ${error.fix}`).toMatch(message);
    expect(existsSync(join(cwd, '.uiv'))).toBe(false);
  });

  it('`uiv validate` reads the templates too', async () => {
    const cwd = project({ 'look/html/report.hbs': '{{> logo}}', 'uiv.yaml': scenario });
    const { code, stderr } = await uiv(['validate', 'uiv.yaml'], { cwd });
    expect([code, stderr]).toEqual([2, expect.stringContaining('there is no html/logo.hbs')]);
  });

  it('falls back on the built-in templates, and says so, when one fails on the data', () => {
    const text = renderMarkdown(report(), project({ 'markdown/checks.hbs': '{{> (lookup . "absent")}}' }));
    expect(text).toMatch(/built-in templates were used.*## Checks/s);
  });
});
