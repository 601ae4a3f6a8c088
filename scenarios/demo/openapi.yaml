openapi: 3.0.3
info:
  title: Afterglow shop API
  version: 1.0.0
paths:
  /api/health:
    get:
      responses:
        '200':
          description: The app is up.
          content:
            application/json:
              schema:
                { type: object, required: [status], properties: { status: { type: string, enum: [ok] } } }
  /api/products:
    get:
      parameters:
        - { name: q, in: query, schema: { type: string }, example: pendant }
        - { name: page, in: query, schema: { type: integer, minimum: 1 }, example: 1 }
      responses:
        '200':
          description: One page of the matching products.
          content:
            application/json:
              schema:
                type: object
                required: [search, page, pageCount, total, items]
                properties:
                  search: { type: string }
                  page: { type: integer }
                  pageCount: { type: integer }
                  total: { type: integer }
                  items: { type: array, items: { $ref: '#/components/schemas/Product' } }
        '404': { $ref: '#/components/responses/Refused' }
  /api/products/{id}:
    get:
      parameters: [$ref: '#/components/parameters/ProductId']
      responses:
        '200':
          description: The product.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Product' }
        '404': { $ref: '#/components/responses/Refused' }
  /api/products/{id}/stock:
    get:
      parameters: [$ref: '#/components/parameters/ProductId']
      responses:
        '200':
          description: How many are ready to ship.
          content:
            application/json:
              schema: { type: object, required: [stock], properties: { stock: { type: integer } } }
        '404': { $ref: '#/components/responses/Refused' }
  /api/cart:
    get:
      responses:
        '200': { $ref: '#/components/responses/Cart' }
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [productId, quantity]
              properties:
                productId: { type: integer, example: 1 }
                quantity: { type: integer, minimum: 1, maximum: 99, example: 2 }
      responses:
        '200': { $ref: '#/components/responses/Cart' }
        '400': { $ref: '#/components/responses/Refused' }
        '404': { $ref: '#/components/responses/Refused' }
  /api/cart/{id}:
    delete:
      parameters: [$ref: '#/components/parameters/ProductId']
      responses:
        '200': { $ref: '#/components/responses/Cart' }
        '404': { $ref: '#/components/responses/Refused' }
  /api/orders:
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [email, street, city, postcode]
              properties:
                email: { type: string, format: email, example: shopper@example.test }
                street: { type: string, minLength: 1, example: 1 Harbour Lane }
                city: { type: string, minLength: 1, example: Northport }
                postcode: { type: string, minLength: 1, example: '10115' }
      responses:
        '201':
          description: The order is placed, and the cart emptied.
          content:
            application/json:
              schema:
                type: object
                required: [number, totalCents]
                properties: { number: { type: string, pattern: '^\d{6}$' }, totalCents: { type: integer } }
        '400': { $ref: '#/components/responses/Refused' }
        '409': { $ref: '#/components/responses/Refused' }
  /api/account:
    get:
      security: [session: []]
      responses:
        '200':
          description: The visitor's account.
          content:
            application/json:
              schema:
                type: object
                required: [email, memberSince, points]
                properties:
                  email: { type: string }
                  memberSince: { type: integer }
                  points: { type: integer }
        '401': { $ref: '#/components/responses/Refused' }
components:
  securitySchemes:
    session: { type: apiKey, in: cookie, name: session }
  parameters:
    ProductId: { name: id, in: path, required: true, schema: { type: integer, minimum: 1 }, example: 1 }
  responses:
    Cart:
      description: The visitor's cart, which a cookie holds.
      content:
        application/json:
          schema:
            type: object
            required: [lines, count, totalCents]
            properties:
              count: { type: integer }
              totalCents: { type: integer }
              lines:
                type: array
                items:
                  type: object
                  required: [product, quantity]
                  properties:
                    product: { $ref: '#/components/schemas/Product' }
                    quantity: { type: integer }
    Refused:
      description: Why the request was refused.
      content:
        application/json:
          schema: { type: object, required: [error], properties: { error: { type: string } } }
  schemas:
    Product:
      type: object
      required: [id, name, kind, priceCents, stock, description, image]
      properties:
        id: { type: integer }
        name: { type: string }
        kind: { type: string }
        priceCents: { type: integer }
        stock: { type: integer }
        description: { type: string }
        image: { type: string }
