// What checks find, before the policy makes findings of it.
import { unionOf } from '../../util/group-by.js';
import type { SeenInState } from '../page/states.js';
import type { Reproduction } from '../explore/explore.js';
import type { Scope } from '../scenario/rules.js';
import type { ElementRef, Finding } from './report.js';
import type { Severity } from './severity.js';

/** More causes of a family than this on one page are told as one. */
export const MAX_PER_FAMILY = 3;

/** A fact shows so many of its elements, and counts them all. */
export const MAX_FACT_ELEMENTS = 5;

export interface FactState {
  seen: SeenInState;
  /** Of the state, which a recheck enters again. */
  key: string;
  /** What `restKeyOf` would give for the same change at rest. */
  restKey: string;
  /** Of a style in a range of widths: the edits behind it, which give other values in each range where they are fluid. */
  edits?: string[];
  /** The message without the state. */
  change: string;
  /** The facts of a page with this cause are one: `before` the biggest change, and `after` their count. */
  whole?: { cause: string; before: string; after?: string };
}

/** A part of a change of style: what one CSS rule shows of it on one page. */
export interface StyleChange {
  /** The change by its values, and then by what they derive from. An acceptance of any of them covers it. */
  names: string[];
  /** Changes that share one came from the same edit. */
  links: string[];
  /** Changes with a measure in common, such as `box`, are one where they always show on the same elements. */
  measures: string[];
  /** A number for each element, which is its own throughout the page. */
  elements: number[];
  /** Of the first few. */
  elementNames: string[];
  values: [property: string, change: string][];
  movedBelowPx?: number;
  /** Such as `.card, app.css:12`. */
  origin?: string;
  /** The part of the fact's message that tells all this. */
  sentence: string;
}

/** Such as a rebuilt widget, or one label that changed on many buttons. */
export interface WiderChange extends Pick<Finding, 'harm'> {
  key: string;
  /** Such as `div.picker was rebuilt`. */
  lead?: string;
  /** With this, it takes only the findings that lie in it wholly, and only if there are that many. */
  minFindings?: number;
}

export interface Format1Finding {
  id: string;
  /** What its sentence held that its id does not. */
  says?: string[];
}

export interface Fact extends Pick<Finding, 'rule' | 'harm' | 'message' | 'fix' | 'helpUrl' | 'details'> {
  /** Facts of one rule with the same cause are one finding, on whichever pages. It is data: no sentence, and nothing that varies by run. */
  cause: string;
  /** Where it is not the rule's. */
  severity?: Severity;
  count?: number;
  /** Roughly the pixels that it concerns. */
  weight?: number;
  /** No second visit could show it to be noise. */
  certain?: boolean;
  elements?: ElementRef[];
  /** What an acceptance of it covers, where its elements and its `from` and `to` details do not say it. */
  extent?: string[];
  /** What else an acceptance of it is limited to. */
  scope?: Scope;
  /** What an accepted file of format 1 knows it by. */
  format1?: {
    rule?: Finding['rule'];
    cause?: string;
    message?: string;
    extent?: string[];
    /** Of a fact that is grouped otherwise now: the findings that told it, all of which must be accepted. */
    findings?: Format1Finding[];
  };
  /** Its `cause` is then the first of the names. */
  styleChange?: StyleChange;
  /** Findings that are part of the same one are told as one. */
  partOf?: WiderChange[];
  /** Of a fact that stands for others: their rules. `rules` entries that cover them all cover it. */
  replacedRules?: Finding['rule'][];
  /** Lines for `details.list`, which no `match` reads: one of them must not excuse all. */
  lines?: string[];
  /** Where its message lists several changes: what stands before them, and each. A `match` takes them one by one. */
  list?: { lead: string; changes: string[] };
  /** Of an error: its file with no hash, which is empty for an inline script, and the place in it. */
  thrower?: { file: string; site: string };
  /** Of a fact that the page at rest does not show. */
  state?: FactState;
  /** Of an explored action: the steps that lead to it, and how to see it again. */
  after?: string[];
  reproduction?: Reproduction;
  /** What the noise calls it, if it comes and goes. */
  trait?: string;
  /** It varies on one app alone, which more visits may yet disprove. */
  oneSided?: true;
  /** Of a style that its rule no longer sets: the message without that rule, and the rule's place in its built file. */
  lostStyle?: { message: string; location?: string };
  /** Of a lost style sheet: its own message, and the causes that its styles have where no CSS rule is known. */
  traced?: { message: string; plainCauses: string[] };
  /** The outline node that it is about, by which it pairs up with the reference's facts. */
  node?: number;
  /** Of a fault that all the nodes up to this one share, though it is told of the outermost. */
  lastNode?: number;
  /** What must be equal, beside rule and node, for the reference to have the same fault. The cause by default. */
  identity?: string;
  /** Facts about one subject on one page are a cause and its echoes, and only the first of the worst is kept. */
  subject?: string;
  /** The wider finding that it joins where there are many, or where none is news. `lead` is followed by the elements. */
  family?: {
    cause: string;
    lead: string;
    format1Cause?: string;
    notInFormat1?: true;
    /** Its members are one change, so even two are told as one. */
    isOneChange?: true;
    /** The finding lists every member's message. */
    isListed?: true;
  };
}

export const scopeOfAll = (facts: { scope?: Scope }[]): Scope => unionOf(facts.map(({ scope }) => scope));

export const checkOf = (ruleId: string): string => ruleId.replace(/\/.*/s, '');

/** Begins the link of styles for which one declaration gave way to another. */
export const DECLARED = 'declared';

export const editsOf = ({ styleChange }: Fact): string[] =>
  styleChange?.links.filter((link) => link.startsWith(DECLARED)) ?? [];

export const restKeyOf = ({ rule, cause, styleChange }: Fact): string =>
  styleChange ? cause : `${rule} ${cause}`;
