// The parts of a capture that tell what a page does, beside how it looks.

export interface PageMeta {
  description?: string;
  canonical?: string;
  lang?: string;
  /** From the robots meta tags and the X-Robots-Tag header. */
  robots?: string;
}

export interface Icon {
  url: string;
  /** The page names none, so a browser asks for this one. */
  isDefault?: true;
  /** Of its bytes, where uiv read them. */
  hash?: string;
  failure?: string;
}

/** What a page tells those who share, index or bookmark it. */
export interface Metadata {
  /** Open Graph and Twitter tags, by name. */
  sharing: Record<string, string>;
  /** The address of each alternate, by language. */
  hreflang: Record<string, string>;
  jsonLdTypes: string[];
  hasInvalidJsonLd?: true;
  icons: Icon[];
}

export interface Redirect {
  from: string;
  to: string;
  status: number;
}

export interface DocumentHeaders {
  /** Only those that are compared, by their names in lower case. */
  values: Record<string, string>;
  /** Those that led to the page. */
  redirects: Redirect[];
  /** Set where it is not the server that a deployed app has. */
  server?: 'static' | 'development';
}

export interface FormField {
  /** The outline's node, where the field is drawn. */
  node?: number;
  name?: string;
  type: string;
  /** Its label or placeholder, to name it by. */
  label?: string;
  /** Such as `required` and `maxlength`, with their values. */
  constraints: Record<string, string>;
  /** Such as `disabled` and `checked`. */
  state: Record<string, string>;
  /** Such as `placeholder` and `autocomplete`. */
  hints: Record<string, string>;
  /** The options of a select, or the values of the boxes that share its name. */
  choices?: string[];
}

export interface FormRecord {
  node?: number;
  /** Absent for the fields that are in no form. */
  method?: string;
  /** Absent where it is the page itself. */
  action?: string;
  fields: FormField[];
}

/** Names alone: values are secrets as often as not. */
export interface StoredState {
  cookies: { name: string; httpOnly: boolean; secure: boolean; sameSite?: string }[];
  localStorage: string[];
  sessionStorage: string[];
}

/** Of an internal link that did not simply answer. */
export interface LinkStatus {
  url: string;
  status?: number;
  failure?: string;
  redirectsTo?: string;
  /** Of the first redirect. */
  redirectStatus?: number;
}

/** Nodes are indexes into the outline. */
export interface LayoutFaults {
  sidewaysScroll?: { pageWidth: number; viewportWidth: number; nodes: number[] };
  cutOff: { node: number; by: number; pixels: number }[];
  covered: { node: number; by: number }[];
  overlapping: { node: number; by: number }[];
}

export interface ScrollPosition {
  y: number;
  isAtEnd: boolean;
  /** uiv put it there, for a step, and the app has left it so. */
  byStep: boolean;
}
