// Makes a first scenario compare with a git revision.
import { defaultBranch, mergeBase, repositoryRoot } from '../revision/repository.js';
import { InputError } from '../util/error.js';
import { isObject } from '../util/json.js';
import type { Draft } from './draft.js';

/** The default branch, if uiv can start the app and the user agrees to compare with it. */
export async function offerRevision(
  dir: string,
  { scenario }: Draft,
  { confirm }: { confirm?: (question: string) => Promise<boolean> },
): Promise<string | undefined> {
  const branch = confirm && isObject(scenario['target']) && (await defaultBranch(dir));
  if (!branch) return undefined;
  return (await confirm(`Compare every run with the branch ${branch}? That needs no stored screenshots.`))
    ? branch
    : undefined;
}

/** A revision that is not there yet is a note, since a new project is set up before its first commit. */
export async function withRevision(dir: string, draft: Draft, name: string | undefined): Promise<Draft> {
  if (name === undefined) return draft;
  const notes = [...draft.notes];
  try {
    await mergeBase(await repositoryRoot(dir, '--against'), name, '--against');
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    notes.push(error.message, ...(error.fix?.split('\n') ?? []));
  }
  const { source: _source, baseline: _baseline, ...rest } = draft.scenario;
  return { ...draft, notes, scenario: { source: { git: name }, ...rest, gate: 'warn' } };
}
