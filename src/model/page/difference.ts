// One way in which two outlines or their pictures differ.
import { stableSelector } from '../../text/generated-names.js';
import type { Box } from '../place.js';

interface Between {
  /** Nodes of the two outlines. One is absent where its side has no counterpart. */
  source?: number;
  target?: number;
  /** Roughly the pixels that it concerns, by which causes are ranked. */
  weight: number;
  /** Of a picture or an area: what it shows. */
  looks?: { source?: string; target: string };
  /** It varies from visit to visit on this app, and stands still on the other. */
  variesOn?: 'source' | 'target';
  /** It has no effect, or another difference tells it better. */
  dropped?: true;
  /** Of one that only a second look found: those that it tells better. */
  replaces?: Difference[];
}

export type Trait = 'name' | 'url' | 'level' | 'value' | 'disabled';

/** `past-the-end`: the other page's picture ends before its place, and so cannot tell. */
type Unseen = true | 'past-the-end';

export type Difference = Between &
  (
    | {
        kind: 'missing';
        /** The target's node, where it is there but hidden. */ hiddenAs?: number;
        /** The pictures do not show its loss. */ unseen?: Unseen;
      }
    | { kind: 'extra'; unseen?: Unseen }
    | { kind: 'reordered'; /** The target's node that it now follows. */ after?: number }
    | {
        kind: 'text';
        from: string;
        to: string;
        /** The runs of words that changed. */ changes?: WordChange[];
      }
    | { kind: 'role'; role: string; how: 'lost' | 'gained' }
    | { kind: 'trait'; trait: Trait; from?: string; to?: string }
    | {
        kind: 'style';
        property: string;
        from: string;
        to: string;
        movedBelowPx?: number;
        /** The target's texts that it made invisible. */ hides?: number[];
        /** It is within the tolerance. */ faint?: true;
      }
    | { kind: 'picture'; how: 'broken' | 'other' }
    | { kind: 'size' }
    | { kind: 'font' }
    | { kind: 'shift'; acrossPx: number; downPx: number }
    | { kind: 'pixels'; box: Box; /** Only edges are smoothed differently. */ faint: boolean }
  );

export type DifferenceOf<Kind extends Difference['kind']> = Extract<Difference, { kind: Kind }>;

export interface WordChange {
  /** Indexes of words, half open. */
  from: [start: number, end: number];
  to: [start: number, end: number];
}

/** What varied between two visits to one app. Nodes are those of the first visit's outline. */
export interface Noise {
  /** By a line's first node, the words of it that varied. */
  words: Record<number, number[]>;
  /** Such as `12 color`, `12 presence`, `title` or `cookie session`. */
  aspects: string[];
  regions: Box[];
  /** By aspect, the values that the visits showed. A run that was stored without them has only noise that counts. */
  seen?: Record<string, string[]>;
  /** How many visits followed the first. */
  revisits?: number;
  /** By aspect and value, as in `12 text NaN`: how many of those that differed from the first had it. */
  tally?: Record<string, number>;
}

/** The declaration that gives an element a property's value. */
export interface StyleSource {
  /** With its conditions, as in `@media (max-width: 600px) .cards`. Empty for the browser's own default. */
  rule: string;
  /** As written, such as `background: var(--accent)`. */
  declaration: string;
  /** `file:line`. */
  location?: string;
  /** The rule and `file:line` that its author wrote, where a build made others of them. */
  authored?: { rule?: string; location?: string };
  /** Changes with any of the rule's declarations. */
  bodyHash: string;
  /** The other rules that set the property on this element, and lose. */
  beaten: string[];
  /** The rule is for an ancestor. */
  inherited?: true;
  /** The classes that any rule for the element asks for. */
  styledClasses?: string[];
  /** Where the custom properties that it uses are set. */
  variables?: Omit<StyleSource, 'variables' | 'beaten'>[];
}

/** A declaration as the browser has it, from which the written one is found. It is not stored. */
export interface BuiltDeclaration {
  /** Its sheet's address, unless that is a style element. */
  url?: string;
  /** The file that a development server made the style element from. */
  devFile?: string;
  /** The address of the sheet's source map. */
  mapLink?: string;
  /** In the sheet, from 1. */
  line: number;
  column: number;
  selectors: string[];
  /** The media queries around its rule. */
  conditions: string[];
  /** All that its rule sets. */
  properties: string[];
  property: string;
  value: string;
}

/** `.buy &:hover` reads as `.buy:hover`, unless its parent may be a list. */
function unnested(selector: string): string {
  // Chromium names a nested rule twice for the declarations in an `@media` or `@supports` inside it.
  const once = selector.replace(/( &\S+)\1$/, '$1').replace(/^(@media .*\) |(?=\S*::))(\S+) \2$/, '$1$2');
  return once.includes(',') ? once : once.replace(/ &(?=[:.[])/g, '');
}

/** A rule and its place as a person knows them: with no generated class, and in the file that was written. */
export const asAuthored = ({
  rule,
  location,
  authored,
}: Pick<StyleSource, 'rule' | 'location' | 'authored'>): Pick<StyleSource, 'rule' | 'location'> => ({
  rule: authored?.rule ?? unnested(stableSelector(rule)),
  location: authored?.location ?? location,
});

export type StyleDifference = DifferenceOf<'style'>;
