# yaml-language-server: $schema=../schemas/scenario.schema.json
# The same migration with twelve regressions: exits 1. demo/modern/broken.mjs plants them.
name: Afterglow shop, a broken migration

source:
  dir: demo/legacy
  start: node server.mjs
  ready: /api/health

target:
  dir: demo/modern
  start: node server.mjs
  env: { DEMO_VARIANT: broken }
  ready: /api/health

auth:
  shopper:
    - goto: /login
    - { fill: { label: Email }, with: shopper@example.test }
    - { fill: { label: Password }, with: '${SHOP_PASSWORD:-lamplight}' }
    - click: { button: Sign in }

routes:
  - { path: /, priority: critical, expect: { text: Lamps for long evenings } }
  - /products
  - { path: /products/:id, params: { id: [1, 2] }, priority: critical }
  - /cart
  - /login
  - { path: /account, as: shopper, expect: { text: glow points } }
  - /delivery
  - /warranty
  - { path: /about-us, source: /about.html } # renamed by the migration

flows:
  checkout:
    as: shopper
    covers: [SHOP-1]
    repeatable: true # so that uiv can learn that the order number is random
    steps:
      - goto: /products/1
      - { fill: { label: Quantity }, with: 2 }
      - click: { button: Add to cart }
      - click: { link: Cart (2) }
      - snapshot: cart
      - click: { link: Check out }
      - { fill: { label: Email }, with: shopper@example.test }
      - { fill: { label: Street }, with: 12 Wick Lane }
      - { fill: { label: City }, with: Bath }
      - { fill: { label: Postcode }, with: BA1 2AB }
      - click: { button: Place order }
      - expect: { url: /checkout/done, text: Your order is in }
      - snapshot: confirmation

api:
  openapi: demo/openapi.yaml
  requests: [GET /api/products/2/stock]
