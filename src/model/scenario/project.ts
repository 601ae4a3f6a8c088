export type ProjectKind = 'ui' | 'api' | 'both' | 'neither';

/** What uiv took a folder for, in a run with no scenario. */
export interface ProjectInfo {
  kind: ProjectKind;
  /** Such as `a web UI` or `a command-line tool`. */
  label: string;
  /** Clauses, such as `package.json depends on vite`. */
  reasons: string[];
  /** With `neither`: the folders further down that each hold an app, where there are several. */
  candidates?: string[];
}

export const describeProject = ({ label, reasons }: ProjectInfo): string => `${label}: ${reasons.join('; ')}`;
