import stringWidth from 'string-width';

const ONE_COLUMN_EACH = /^[ -~…→×─│•✓✗]*$/;

/** How wide a text is in a terminal. Few texts need string-width's slow look at every character. */
export const columnsOf = (text: string): number =>
  ONE_COLUMN_EACH.test(text) ? text.length : stringWidth(text);
