// What a visitor perceives of a page, as a tree in reading order. Shadow roots, slots and
// same-origin frames are flattened into it.
import type { Box } from '../place.js';

/** Computed values by property. A property that is left out has its initial value. */
export type Style = Record<string, string>;

export interface OutlineNode {
  /** An index into `nodes`, or -1 for the root. A parent comes before its children. */
  parent: number;
  /** An element's name, `#text`, `::before` or `::after`. */
  tag: string;
  box: Box;
  /** An index into `styles`. Text has its parent's. */
  style: number;
  /** Of `#text`: the words, with spaces collapsed but not trimmed. */
  text?: string;
  /** Of `#text`: pieces with the same number read as one run of text. */
  line?: number;
  role?: string;
  /** The accessible name, where it does not come from the text inside. */
  name?: string;
  /** What a control shows, or a pseudo-element's content. */
  value?: string;
  /** A link's target or an image's file. Under the app's URL it is a route, else whole. */
  url?: string;
  /** Of a closed `details`: the text inside. */
  folded?: string;
  /** Of a button. */
  disabled?: true;
  /** Of an image that did not load. */
  broken?: true;
  /** A hash of a drawing's markup. */
  drawing?: string;
  /** The declaration that hides this element. Its children are left out, and `value` holds their text. */
  hiddenBy?: string;
  masked?: true;
  /** Its children are in a shadow root or a frame. */
  boundary?: true;
  // For naming only: a migration changes these freely.
  id?: string;
  classes?: string;
  /** What its name starts with, where that is not to follow from the above. No capture has it. */
  head?: string;
  /** The component that rendered it, where its classes are all generated and a development build tells. */
  component?: string;
}

export interface Outline {
  nodes: OutlineNode[];
  styles: Style[];
  /** Set when the page has more nodes than an outline holds. */
  truncated?: true;
}

export const TEXT = '#text';

/** Elements that show something with no text in them. */
export const PICTURE_TAGS: ReadonlySet<string> = new Set([
  'img',
  'svg',
  'canvas',
  'video',
  'audio',
  'object',
  'embed',
  'iframe',
  'frame',
]);
export const FIELD_TAGS: ReadonlySet<string> = new Set(['input', 'select', 'textarea', 'progress', 'meter']);

/** Whether a node is content in itself: text, a picture or a field. */
export function isContent(node: OutlineNode): boolean {
  if (node.hiddenBy || node.boundary) return false;
  return node.tag === TEXT || PICTURE_TAGS.has(node.tag) || FIELD_TAGS.has(node.tag);
}

const PAINTING = [
  'background-color',
  'background-image',
  'box-shadow',
  'border-top',
  'border-right',
  'border-bottom',
  'border-left',
  'outline',
  'backdrop-filter',
];

export const paints = (style: Style): boolean => PAINTING.some((property) => property in style);

export const areEqualOutlines = (a: Outline | undefined, b: Outline | undefined): boolean =>
  a?.nodes.length === b?.nodes.length && JSON.stringify(a) === JSON.stringify(b);

export const isLinkOrButton = ({ role }: OutlineNode): boolean => role === 'link' || role === 'button';
