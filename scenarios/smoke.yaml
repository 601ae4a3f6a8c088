# yaml-language-server: $schema=../schemas/scenario.schema.json
# One app, with nothing to compare it to: exits 0, with one accessibility warning.
name: Afterglow shop, smoke test

target:
  dir: demo/modern
  start: node server.mjs
  ready: /api/health

routes:
  - { path: /, priority: critical, expect: { text: Lamps for long evenings } }
  - /products
  - { path: /products/:id, params: { id: [1] }, expect: { text: Add to cart } }
  - /cart
  - /login
  - /delivery
  - /about-us

api:
  openapi: demo/openapi.yaml
  writes: true # the demo keeps no data
  requests:
    - { request: GET /api/health, expect: { status: 200, within: 2s }, covers: SHOP-1 }

checks:
  # With no source to show that it is old, the pale footnote on /delivery would block.
  a11y: { exclude: [.Footnote] }
