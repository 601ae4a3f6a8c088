# yaml-language-server: $schema=../schemas/scenario.schema.json
# The same migration with eight regressions: exits 1. demo/modern/broken.mjs plants them.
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

routes:
  - { path: /, priority: critical, expect: { text: Lamps for long evenings } }
  - /products
  - { path: /products/:id, params: { id: [1, 2] }, priority: critical }
  - /cart
  - /login
  - /delivery
  - /warranty
  - { path: /about-us, source: /about.html } # renamed by the migration

api:
  openapi: demo/openapi.yaml
  requests: [GET /api/products/2/stock]
