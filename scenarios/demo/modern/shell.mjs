const STYLES = ['base', 'layout', 'controls', 'catalogue', 'order', 'article'];

// The data holds the visitor's search words, and a "<" among them could end the script element.
const embed = (page) => JSON.stringify(page).replaceAll('<', '\\u003c');

// Planted: the product list forbids zooming, a moderate accessibility violation.
const zoomLimit = ({ view }) => (view === 'products' ? ', maximum-scale=1' : '');

export const shell = (page) => `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1${zoomLimit(page)}" />
    <title>${page.title} | Afterglow</title>
    <meta name="description" content="Table, desk and floor lamps, made in small batches." />
    <link rel="icon" href="/images/logo.svg" />
    ${STYLES.map((name) => `<link rel="stylesheet" href="/styles/${name}.css" />`).join('\n    ')}
    <script type="application/json" id="page-data">${embed(page)}</script>
    <script type="module" src="/app.js"></script>
  </head>
  <body>
    <div id="app"></div>
  </body>
</html>
`;
