// Outlines from literal data: `['p', 'Words']`, `['div', { classes, style }, ...children]`.
import fc from 'fast-check';

const LINE_PX = 20;

/** Blocks stand under each other, and every text takes one line. */
export function outlineOf(...children) {
  const outline = { nodes: [], styles: [] };
  let y = 0;
  const add = (item, parent, inherited) => {
    if (typeof item === 'string') {
      const box = { x: 0, y, width: 8 * item.length, height: LINE_PX };
      const { style } = outline.nodes[parent];
      outline.nodes.push({ parent, tag: '#text', box, style, text: item, line: outline.nodes.length });
      y += LINE_PX;
      return;
    }
    const [tag, ...rest] = item;
    const { style: own = {}, ...traits } = rest[0]?.constructor === Object ? rest.shift() : {};
    const style = { display: 'block', color: inherited, 'font-size': '16px', ...own };
    y += parseFloat(own['margin-top'] ?? '0');
    const box = { x: 0, y, width: 800, height: 0 };
    const index =
      outline.nodes.push({ parent, tag, box, style: outline.styles.push(style) - 1, ...traits }) - 1;
    for (const child of rest) add(child, index, style.color);
    box.height = y - box.y;
  };
  add(['html', ['body', ...children]], -1, 'rgb(0, 0, 0)');
  return outline;
}

const words = fc.array(fc.constantFrom('tea', 'bean', 'cup', 'milk', 'pot', 'more'), {
  minLength: 1,
  maxLength: 4,
});

/** Few words, so that many texts repeat. */
export const blocks = fc.array(
  fc.letrec((tie) => ({
    block: fc.oneof(
      { maxDepth: 3 },
      fc.tuple(
        fc.constantFrom('p', 'h2'),
        words.map((some) => some.join(' ')),
      ),
      fc
        .tuple(fc.constantFrom('div', 'section'), fc.array(tie('block'), { minLength: 1, maxLength: 4 }))
        .map(([tag, inner]) => [tag, ...inner]),
    ),
  })).block,
  { minLength: 1, maxLength: 6 },
);
