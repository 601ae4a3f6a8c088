const PAGE_SIZE = 6;

// prettier-ignore
const ROWS = [
  ['Dune', 'Table lamp', 8900, 14, 'A spun dome on a stoneware foot. It lays a wide, low pool of light over a side table.'],
  ['Halo', 'Table lamp', 12900, 6, 'One ring of light on a brass plinth. Touch the plinth to dim it to a candle glow.'],
  ['Heron', 'Desk lamp', 14900, 9, 'A long neck and two quiet joints put the light on the page, and keep it out of your eyes.'],
  ['Pebble', 'Portable lamp', 5900, 31, 'Soft, round and cordless. One charge lasts for a week of bedtime stories.'],
  ['Orbit', 'Pendant', 17900, 4, 'An opal globe inside a tilted brass ring, for the middle of a room that deserves one.'],
  ['Tide', 'Pendant', 11900, 12, 'Three steel shades, one above another, so that you see the light and never the bulb.'],
  ['Ridge', 'Floor lamp', 22900, 5, 'A pleated linen shade on three ash legs. It belongs beside your best chair.'],
  ['Ember', 'Portable lamp', 7500, 18, 'A lantern with a cork handle that does not mind rain. Take it out when dinner runs late.'],
  ['Crescent', 'Floor lamp', 25900, 3, 'A slim arc that reaches over the sofa from a marble foot. No ceiling hook needed.'],
];

export const products = ROWS.map(([name, kind, priceCents, stock, description], index) => ({
  id: index + 1,
  name,
  kind,
  priceCents,
  stock,
  description,
  image: `/images/${name.toLowerCase()}.svg`,
}));

export const deliveryRates = [
  { service: 'Standard', time: '3 to 5 days', priceCents: 0, tracking: 'By email' },
  { service: 'Express', time: 'Next day', priceCents: 1200, tracking: 'Live' },
  { service: 'Overseas', time: '7 to 12 days', priceCents: 2400, tracking: 'By email' },
];

export const findProduct = (id) => products.find((product) => String(product.id) === String(id));

/** Reads `q` and `page` from a query string. Gives undefined for a page that does not exist. */
export function searchProducts(query) {
  const search = (query.get('q') ?? '').trim();
  const page = Number(query.get('page') ?? 1);
  const found = products.filter(({ name, kind }) =>
    `${name} ${kind}`.toLowerCase().includes(search.toLowerCase()),
  );
  const pageCount = Math.max(1, Math.ceil(found.length / PAGE_SIZE));
  if (!Number.isInteger(page) || page < 1 || page > pageCount) return undefined;
  const items = found.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  return { search, page, pageCount, total: found.length, items };
}
