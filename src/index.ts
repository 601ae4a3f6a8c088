// The library. Whatever is not named here may change in any release.
export { InputError } from './util/error.js';
export type { Finding, Occurrence, PageResult, Priority, Report, Verdict } from './model/report/report.js';
export type { Severity } from './model/report/severity.js';
export type { Scenario } from './model/scenario/scenario.js';
export type { RunOptions } from './run/options.js';
export { run } from './run/run.js';
export type { RunFlags } from './scenario/flags.js';
export { type LoadOptions, loadScenario } from './scenario/load.js';
