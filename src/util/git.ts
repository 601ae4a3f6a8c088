import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Git sets these for its hooks. They would point a command in any other folder at the hook's repository. */
const REPOSITORY_VARIABLE =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES)$/;

export const withoutRepositoryVariables = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLE.test(name)));

/** With these, a command that is given its own index runs no hook and writes nothing to the repository. */
const SETTINGS = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'submodule.recurse=false',
].flatMap((setting) => ['-c', setting]);

export interface GitOptions {
  /** A file to use in place of the repository's index. */
  index?: string;
  input?: string;
  signal?: AbortSignal;
}

/** Runs git with no shell, and gives its output without the last newline. */
export async function git(dir: string, args: string[], options: GitOptions = {}): Promise<string> {
  const { index, input, signal } = options;
  const env = { ...withoutRepositoryVariables(process.env), GIT_OPTIONAL_LOCKS: '0', GIT_INDEX_FILE: index };
  const running = promisify(execFile)('git', [...SETTINGS, ...args], {
    cwd: dir,
    env,
    signal,
    maxBuffer: 500_000_000,
  });
  // Where git exits before it has read its input, the exit tells why.
  running.child.stdin?.on('error', () => undefined).end(input);
  return (await running).stdout.replace(/\n$/, '');
}

/** For commands that take `-z`. */
export const gitList = async (dir: string, args: string[], options?: GitOptions): Promise<string[]> =>
  (await git(dir, args, options)).split('\0').filter(Boolean);

/** What git said of a failure, or else why it could not be run. */
export const gitComplaint = (error: unknown): string =>
  (error as { stderr?: string }).stderr?.trim() || (error as Error).message;
