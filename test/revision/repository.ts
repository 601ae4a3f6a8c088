import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { project } from '../support/no-browser.js';

const SETTINGS = [
  'user.name=Test',
  'user.email=test@example.test',
  'commit.gpgsign=false',
  'protocol.file.allow=always',
];

export const git = (dir, ...args) =>
  execFileSync('git', [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], {
    cwd: dir,
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();

export function write(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
}

export function commit(dir, files = {}) {
  write(dir, files);
  git(dir, 'add', '--all');
  git(dir, 'commit', '--allow-empty', '--message', 'A change');
  return git(dir, 'rev-parse', 'HEAD');
}

/** A repository with these files committed on `main`. */
export function repository(files) {
  const dir = realpathSync(project());
  git(dir, 'init', '--initial-branch', 'main');
  commit(dir, files);
  return dir;
}

/** All of a repository that uiv must leave as it is. */
export const stateOf = (dir) => ({
  files: ['index', 'config', 'HEAD'].map((name) => readFileSync(join(dir, '.git', name), 'base64')),
  status: git(dir, '--no-optional-locks', 'status', '--porcelain'),
  refs: git(dir, 'for-each-ref'),
  worktrees: git(dir, 'worktree', 'list'),
});
