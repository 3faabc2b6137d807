openapi: 3.0.3
info:
  title: Shelflife customers' API
  version: v1
  description: >-
    Product details, from the cache. An answer may lag an edit until that edit's visible_by,
    so checkout takes its price from the admin API instead.
servers:
  - url: /
paths:
  /api/v1/products/{id}:
    get:
      operationId: getProduct
      summary: One product that is on sale
      parameters:
        - {name: id, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: The product.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
            Cache-Control: {$ref: "#/components/headers/CacheControl"}
            Cache-Status: {$ref: "#/components/headers/CacheStatus"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Product"}
        "304": {description: The body would be the one that If-None-Match names.}
        default: {$ref: "#/components/responses/Problem"}
  /api/v1/products:
    get:
      operationId: getProducts
      summary: Several products, in the order asked
      parameters:
        - name: ids
          in: query
          required: true
          explode: false
          schema: {type: array, minItems: 1, maxItems: 100, items: {$ref: "#/components/schemas/ID"}}
        - name: partial
          in: query
          description: Answer 200 with the products that could be read, and list the others as unavailable.
          schema: {type: boolean, default: false}
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: The products. One that cannot be loaded fails the request, or with partial is unavailable. It is never missing.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
            Cache-Control: {$ref: "#/components/headers/CacheControl"}
            Cache-Status: {$ref: "#/components/headers/CacheStatus"}
          content:
            application/json:
              schema:
                type: object
                required: [items, missing]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Product"}}
                  missing: {type: array, items: {$ref: "#/components/schemas/ID"}, description: Unknown or withdrawn.}
                  unavailable: {type: array, items: {$ref: "#/components/schemas/ID"}, description: Only with partial. These could not be loaded.}
        "304": {description: The body would be the one that If-None-Match names.}
        default: {$ref: "#/components/responses/Problem"}
components:
  parameters:
    IfNoneMatch: {name: If-None-Match, in: header, schema: {type: string}}
  headers:
    ETag: {required: true, description: A hash of the body., schema: {type: string}}
    CacheControl:
      required: true
      description: >-
        no-cache, unless the shop has set an edge TTL. Then s-maxage says how long a shared cache may keep the answer,
        and visible_by allows for that. A list follows its shortest member.
      schema: {type: string}
    CacheStatus: {required: true, description: "Which tier answered (RFC 9211). detail=stale marks an answer from past its expiry, in an outage, for which visible_by does not hold.", schema: {type: string}}
  responses:
    Problem:
      description: 400 for a bad id, 404 for an unknown or withdrawn product, 503 with Retry-After when it cannot be loaded.
      content:
        application/problem+json:
          schema:
            type: object
            required: [title, status, code, detail]
            properties:
              title: {type: string}
              status: {type: integer}
              code: {type: string, description: "Stable, for programs."}
              field: {type: string}
              detail: {type: string}
              errors:
                type: array
                items:
                  type: object
                  required: [code, detail]
                  properties:
                    code: {type: string}
                    field: {type: string}
                    detail: {type: string}
  schemas:
    ID: {type: integer, format: int64, minimum: 1}
    Money: {type: string, pattern: '^[0-9]+(\.[0-9]+)?$', example: "19.99", description: Exact in the currency's minor unit.}
    Product:
      type: object
      required: [id, sku, name, description, price, currency, campaign_tag, weight, flash_sale, attributes, version, updated_at]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        sku: {type: string}
        name: {type: string}
        description: {type: string}
        price: {$ref: "#/components/schemas/Money"}
        currency: {type: string, example: CNY}
        regular_price: {$ref: "#/components/schemas/Money"}
        prior_price:
          description: The lowest price of the days before the sale. Present only during one, and if the shop has switched it on.
          allOf: [{$ref: "#/components/schemas/Money"}]
        sale_ends_at:
          type: string
          format: date-time
          nullable: true
          description: Present, as regular_price is, only during a sale. Null if the sale has no set end.
        campaign_tag: {type: string}
        weight: {type: integer}
        flash_sale: {type: boolean}
        attributes: {type: object, additionalProperties: true, description: The shop's own JSON object.}
        version: {type: integer, format: int64}
        updated_at: {type: string, format: date-time}
