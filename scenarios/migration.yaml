# yaml-language-server: $schema=../schemas/scenario.schema.json
# A sound migration: exits 0, with a few warnings. README.md lists them.
name: Afterglow shop, server-rendered to client-rendered

source:
  dir: demo/legacy
  start: node server.mjs
  ready: /api/health

target:
  dir: demo/modern
  start: node server.mjs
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
