openapi: 3.0.3
info:
  title: Shelflife admin API
  version: v1
  description: >-
    For machines. A viewer's token may GET; POST needs an editor's or an admin's.
    A token that is limited to some fields gets 403 field_forbidden for a change to any other.
    One that a company account made gets 401 token_stopped unless its maker has lately signed in as an admin.
    Every change is a batch, which applies whole or not at all.
servers:
  - url: /
security:
  - token: []
paths:
  /admin/v1/products:
    get:
      operationId: listProducts
      summary: Every product by rising id, withdrawn ones too, with the price in force
      description: A page of long texts has fewer items than the limit.
      parameters:
        - $ref: "#/components/parameters/After"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/ListedProduct"}}
                  next: {$ref: "#/components/schemas/Next"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: createProduct
      summary: Create one product
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewProduct"}
      responses:
        "200": {$ref: "#/components/responses/Preview"}
        "201": {$ref: "#/components/responses/Product"}
        "202": {$ref: "#/components/responses/Batch"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/products/{id}:
    get:
      operationId: getProduct
      summary: A product as it is stored, without sales
      parameters: [{$ref: "#/components/parameters/ID"}]
      responses:
        "200": {$ref: "#/components/responses/Product"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/products/{id}/cache:
    get:
      operationId: getProductCache
      summary: A product's cache entry beside its row; looking never fills
      parameters: [{$ref: "#/components/parameters/ID"}]
      responses:
        "200":
          description: The entry.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/CacheEntry"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/prices:
    get:
      operationId: getPrices
      summary: Prices for checkout, from the database, with sales applied
      description: Give ids or SKUs, 500 at most.
      parameters:
        - {name: ids, in: query, explode: false, schema: {type: array, items: {$ref: "#/components/schemas/ID"}}}
        - {name: skus, in: query, explode: false, schema: {type: array, items: {type: string}}}
        - {name: sku, in: query, description: For SKUs that hold a comma., schema: {type: array, items: {type: string}}}
      responses:
        "200":
          description: Each product once, in the order asked.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Prices"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/changes:
    get:
      operationId: getChanges
      summary: The products that have changed after a cursor, oldest change first, each as it is now
      description: >-
        A cursor from which the log cannot go on, as after a restore, gets 409 cursor_unknown.
        Take a new one with after=now, and then read all products again.
      parameters:
        - {name: after, in: query, description: "A cursor, or now for only a cursor. Without it, the start of the log.", schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 500}}
        - $ref: "#/components/parameters/Wait"
      responses:
        "200":
          description: One page. It has no items only at the end of the log.
          content:
            application/json:
              schema:
                type: object
                required: [items, next]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Change"}}
                  next: {type: string, description: The cursor for the next request.}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/batches:
    get:
      operationId: listBatches
      summary: Batches, newest first, without their errors and warnings
      parameters:
        - $ref: "#/components/parameters/After"
        - $ref: "#/components/parameters/Limit"
        - name: state
          in: query
          description: Without it, all but staging and discarded.
          explode: false
          schema: {type: array, items: {$ref: "#/components/schemas/BatchState"}}
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Batch"}}
                  next: {$ref: "#/components/schemas/Next"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: createBatch
      summary: Change or create products, or plan a timed sale or a lasting change
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewBatch"}
      responses: &batchResponses
        "200": {$ref: "#/components/responses/Preview"}
        "201": {$ref: "#/components/responses/Batch"}
        "202": {$ref: "#/components/responses/Batch"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/batches/{id}:
    get:
      operationId: getBatch
      summary: A batch, and how much of it customers get
      description: With wait, it answers once the batch is visible, failed, rejected or discarded, or the time is up.
      parameters: [{$ref: "#/components/parameters/ID"}, {$ref: "#/components/parameters/Wait"}]
      responses:
        "200": {$ref: "#/components/responses/Batch"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/batches/{id}/rows:
    get:
      operationId: getBatchRows
      summary: A batch's rows, 1,000 at a time
      parameters:
        - $ref: "#/components/parameters/ID"
        - {name: only, in: query, schema: {type: string, enum: [changes, errors]}}
        - {name: offset, in: query, schema: {type: integer, minimum: 0}}
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Row"}}
                  next_offset: {type: integer, description: Absent on the last page.}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/batches/{id}/undo:
    post:
      operationId: undoBatch
      summary: Restore what a batch changed, except products edited since
      description: A planned change is cancelled or, once its time has come, the values that it replaced are restored.
      parameters: [{$ref: "#/components/parameters/ID"}, {$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody: {$ref: "#/components/requestBodies/Options"}
      responses: *batchResponses
  /admin/v1/batches/{id}/publish:
    post:
      operationId: publishBatch
      summary: Refresh an applied batch's cached entries instead of waiting for expiry
      description: Asking again, or for a batch that is visible, changes nothing. wait is as for getBatch.
      parameters: [{$ref: "#/components/parameters/ID"}, {$ref: "#/components/parameters/Wait"}]
      responses:
        "200": {$ref: "#/components/responses/Batch"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/sales:
    get:
      operationId: listSales
      summary: Timed sales, newest first
      parameters:
        - $ref: "#/components/parameters/After"
        - $ref: "#/components/parameters/Limit"
        - {name: only, in: query, description: Those that are running or to come., schema: {type: string, enum: [open]}}
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Sale"}}
                  next: {$ref: "#/components/schemas/Next"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/sales/{id}/end:
    post:
      operationId: endSale
      summary: End a sale early, or cancel one that has not started
      parameters: [{$ref: "#/components/parameters/ID"}, {$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody: {$ref: "#/components/requestBodies/Options"}
      responses: *batchResponses
  /admin/v1/plans:
    get:
      operationId: listPlans
      summary: Planned changes, newest first
      parameters:
        - $ref: "#/components/parameters/After"
        - $ref: "#/components/parameters/Limit"
        - {name: only, in: query, description: Those that are still to come., schema: {type: string, enum: [open]}}
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Plan"}}
                  next: {$ref: "#/components/schemas/Next"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/plans/{id}:
    get:
      operationId: getPlan
      summary: One planned change; its values are the rows of the batch with the same id
      parameters: [{$ref: "#/components/parameters/ID"}]
      responses:
        "200":
          description: The planned change.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Plan"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/plans/{id}/cancel:
    post:
      operationId: cancelPlan
      summary: Cancel a planned change; once its time has come, the answer is 409 time_passed
      parameters: [{$ref: "#/components/parameters/ID"}, {$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody: {$ref: "#/components/requestBodies/Options"}
      responses: *batchResponses
  /admin/v1/imports:
    post:
      operationId: importFile
      summary: Make a batch from a CSV, TSV, XLSX or JSON Lines file
      description: Any other field's column is chosen as sku_column and price_column are.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - {name: purpose, in: query, schema: {type: string, enum: [update, sale, upsert, costs]}}
        - {name: encoding, in: query, schema: {type: string, example: gb18030}}
        - {name: sheet, in: query, schema: {type: string}}
        - {name: header_line, in: query, description: "A line's number, or none.", schema: {type: string}}
        - {name: number_format, in: query, schema: {type: string, enum: [point, comma]}}
        - {name: sku_column, in: query, schema: {type: string}}
        - {name: price_column, in: query, schema: {type: string}}
        - {name: attribute_column, in: query, schema: {type: array, items: {type: string}}}
        - {name: currency, in: query, schema: {type: string}}
        - {name: note, in: query, schema: {type: string}}
        - {name: dry_run, in: query, schema: {type: boolean}}
        - {name: confirm, in: query, schema: {type: boolean}}
        - {name: skip_errors, in: query, schema: {type: boolean}}
        - {name: publish_now, in: query, schema: {type: boolean}}
        - {name: starts_at, in: query, schema: {$ref: "#/components/schemas/SaleTime"}}
        - {name: ends_at, in: query, schema: {$ref: "#/components/schemas/SaleTime"}}
        - {name: effective_at, in: query, schema: {$ref: "#/components/schemas/SaleTime"}}
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema: {type: string, format: binary}
      responses: *batchResponses
  /admin/v1/incidents:
    get:
      operationId: listIncidents
      summary: Incidents, newest first
      parameters:
        - {name: kind, in: query, schema: {$ref: "#/components/schemas/IncidentKind"}}
        - {name: state, in: query, schema: {$ref: "#/components/schemas/IncidentState"}}
        - {name: before, in: query, schema: {$ref: "#/components/schemas/ID"}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200}}
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Incident"}}
                  next_before: {$ref: "#/components/schemas/ID"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/incidents/{id}:
    get:
      operationId: getIncident
      summary: One incident
      parameters: [{$ref: "#/components/parameters/ID"}]
      responses:
        "200":
          description: The incident.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Incident"}
        default: {$ref: "#/components/responses/Problem"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    ID: {name: id, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
    After: {name: after, in: query, description: The next of the page before., schema: {type: string}}
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    Wait:
      name: wait
      in: query
      description: How long to wait for news, up to 60s. An instance holds 100 such requests, and answers more with 429.
      schema: {type: string, example: 30s}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: The same request with the same key gets the first one's batch, and changes nothing more.
      schema: {type: string}
  requestBodies:
    Options:
      content:
        application/json:
          schema:
            type: object
            properties: &options
              note: {type: string, maxLength: 255}
              dry_run: {type: boolean, description: "Answer with the preview, and change nothing."}
              confirm: {type: boolean, description: Accept the guards' warnings.}
              publish_now: {type: boolean, description: Refresh cached entries instead of waiting for expiry.}
  responses:
    Product:
      description: The product.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Product"}
    Batch:
      description: The batch. With 202 it is still being applied, or awaits approval in the console.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Batch"}
    Preview:
      description: The answer to a dry run.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Preview"}
    Problem:
      description: An error (RFC 9457). Its code, field and detail are those of the first of its errors.
      content:
        application/problem+json:
          schema:
            type: object
            required: [title, status, code, detail]
            properties:
              title: {type: string}
              status: {type: integer}
              code: {type: string}
              field: {type: string}
              detail: {type: string}
              rows_at_fault: {type: integer}
              errors: {$ref: "#/components/schemas/Faults"}
  schemas:
    ID: {type: integer, format: int64, minimum: 1}
    Time: {type: string, format: date-time}
    Next: {type: string, description: The cursor of the next page. Absent on the last.}
    SaleTime: {type: string, description: "RFC 3339, or a time such as 2027-01-01 00:00 in the shop's zone."}
    Money: {type: string, pattern: '^[0-9]+(\.[0-9]+)?$', example: "19.99", description: Exact in the currency's minor unit.}
    Values:
      type: object
      properties: &values
        sku: {type: string, maxLength: 64}
        name: {type: string, maxLength: 255}
        description: {type: string, maxLength: 30000}
        price: {$ref: "#/components/schemas/Money"}
        currency: {type: string, example: CNY}
        floor_price: {$ref: "#/components/schemas/Money"}
        campaign_tag: {type: string, maxLength: 64}
        weight: {type: integer, minimum: 0, maximum: 1000000}
        flash_sale: {type: boolean}
        attributes: {type: object, additionalProperties: true, description: "The shop's own, up to 64 KB."}
        status: {type: string, enum: [on_sale, withdrawn]}
        cost:
          description: What the shop pays. Zero means none. A viewer's token never gets it.
          allOf: [{$ref: "#/components/schemas/Money"}]
    NewProduct:
      type: object
      required: [sku, name, price, currency]
      properties:
        <<: [*values, *options]
        id: {$ref: "#/components/schemas/ID"}
    Product:
      type: object
      required: [id, sku, name, description, price, currency, floor_price, campaign_tag, weight, flash_sale, attributes, status, version, updated_at]
      properties:
        <<: *values
        id: {$ref: "#/components/schemas/ID"}
        version: {type: integer, format: int64}
        updated_at: {$ref: "#/components/schemas/Time"}
        batch_id: {$ref: "#/components/schemas/ID"}
    ListedProduct:
      type: object
      description: price is the one in force, with sales applied. Every other field is the product's own.
      required: [id, sku, name, description, price, regular_price, currency, floor_price, campaign_tag, weight, flash_sale, attributes, status, version, updated_at]
      properties:
        <<: *values
        id: {$ref: "#/components/schemas/ID"}
        regular_price: {$ref: "#/components/schemas/Money"}
        version: {type: integer, format: int64}
        updated_at: {$ref: "#/components/schemas/Time"}
    Item:
      type: object
      description: Names a product by id or sku. Fields that are left out stay as they are.
      properties:
        <<: *values
        id: {$ref: "#/components/schemas/ID"}
        new_sku: {type: string, maxLength: 64}
        attributes_patch: {type: object, additionalProperties: true, description: "A JSON merge patch (RFC 7386) for the attributes: other keys stay, and null removes a key. Not together with attributes."}
        version: {type: integer, format: int64, description: The version that the product must still have.}
        base_version: {type: integer, format: int64, description: "The version that was read. Only fields that differ from it are written, and only a later change to one of them is a conflict."}
    NewBatch:
      type: object
      required: [items]
      properties:
        <<: *options
        items: {type: array, minItems: 1, maxItems: 200000, items: {$ref: "#/components/schemas/Item"}}
        skip_errors: {type: boolean, description: Leave out faulty items instead of refusing the batch.}
        upsert: {type: boolean, description: Create the products that do not exist.}
        currency: {type: string, description: For new products that name none.}
        starts_at: {$ref: "#/components/schemas/SaleTime"}
        ends_at: {$ref: "#/components/schemas/SaleTime"}
        effective_at:
          description: The time from which the values are the regular ones. It is for price, campaign_tag, weight and flash_sale.
          allOf: [{$ref: "#/components/schemas/SaleTime"}]
    BatchState: {type: string, enum: [staging, draft, awaiting_approval, applying, applied, visible, failed, rejected, discarded]}
    Batch:
      type: object
      required: [id, state, total, visible, visible_by, kind, actor, note, publish_now, counts]
      properties: &batch
        id: {$ref: "#/components/schemas/ID"}
        state: {$ref: "#/components/schemas/BatchState"}
        total: {type: integer, description: Products changed or created.}
        visible: {type: integer}
        visible_by: {type: string, format: date-time, nullable: true, description: Null until the batch is applied.}
        kind: {type: string, enum: [edit, sale, sale_change, sale_end, plan, plan_change]}
        actor: {type: string, description: The author.}
        applied_by: {type: string, description: "Who applied the batch, if not its author."}
        approval:
          type: object
          description: The latest request for a second person, if there was one.
          required: [requested_by, requested_at]
          properties:
            requested_by: {type: string}
            requested_at: {$ref: "#/components/schemas/Time"}
            decided_by: {type: string, description: Who approved or rejected it.}
            decided_at: {$ref: "#/components/schemas/Time"}
            reason: {type: string, description: Why it was rejected.}
        note: {type: string}
        publish_now: {type: boolean, description: "It was asked for, with the batch or later."}
        counts:
          type: object
          required: [changed, created, unchanged, repeated, unmatched, invalid, conflicts, guarded, in_sale]
          additionalProperties: {type: integer}
        progress: {type: integer, description: "Rows done so far, while applying."}
        undo_of: {$ref: "#/components/schemas/ID"}
        undone_by: {$ref: "#/components/schemas/ID"}
        standing: {type: string, enum: [undone, partly_undone, in_force_again], description: Absent until the batch has had an undo.}
        sale_id: {$ref: "#/components/schemas/ID"}
        starts_at: {$ref: "#/components/schemas/Time"}
        ends_at: {$ref: "#/components/schemas/Time"}
        plan_id: {type: integer, format: int64, description: "The planned change that the batch makes, alters or, as an edit, stores."}
        effective_at: {$ref: "#/components/schemas/Time"}
        followed: {type: integer, description: The rows whose new values a planned change will replace.}
        short_histories: {type: integer, description: "A sale's rows whose history is shorter than the window of the prior price."}
        applied_at: {$ref: "#/components/schemas/Time"}
        failure: {$ref: "#/components/schemas/Fault"}
        errors: {$ref: "#/components/schemas/Faults"}
        warnings: {$ref: "#/components/schemas/Faults"}
        unread_columns: {type: array, items: {type: string}, description: "An import's columns that were not read."}
        unread_sheets: {type: array, items: {type: string}, description: "An imported workbook's other sheets."}
        outdated_rows: {type: integer, description: "The rows of an imported export that are older than a later edit, which stays."}
        erased_keys: {type: object, additionalProperties: {type: integer}, description: "For each attribute that an import removes by replacing the attributes whole, how many products lose it."}
    Preview:
      type: object
      required: [state, total, counts, dry_run, would_apply, rows]
      properties:
        <<: *batch
        dry_run: {type: boolean}
        would_apply: {type: boolean}
        needs_approval: {type: boolean, description: It would wait for a second person first.}
        rows: {type: array, maxItems: 1000, items: {$ref: "#/components/schemas/Row"}}
    Row:
      type: object
      required: [line, sku, outcome]
      properties:
        line: {type: integer}
        id: {$ref: "#/components/schemas/ID"}
        sku: {type: string}
        outcome: {type: string, enum: [changed, created, unchanged, repeated, unmatched, invalid, conflict]}
        old: {$ref: "#/components/schemas/Values"}
        new: {$ref: "#/components/schemas/Values"}
        errors: {$ref: "#/components/schemas/Faults"}
        followed_by: {type: integer, format: int64, description: "The first planned change that will replace a new value, at followed_at."}
        followed_at: {$ref: "#/components/schemas/Time"}
        prior_price: {$ref: "#/components/schemas/Money"}
        short_history: {type: boolean}
    Plan:
      type: object
      required: [id, name, actor, phase, effective_at, products, edited]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        name: {type: string}
        actor: {type: string}
        phase: {type: string, enum: [upcoming, effective, cancelled]}
        effective_at: {$ref: "#/components/schemas/Time"}
        products: {type: integer}
        edited: {type: integer, description: The products of which a planned field has been changed since.}
        stored_by: {type: integer, format: int64, description: The batch that stored the values once their time had come.}
    Sale:
      type: object
      required: [id, name, actor, phase, products, starts_at, ends_at]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        name: {type: string}
        actor: {type: string}
        phase: {type: string, enum: [upcoming, running, over, ended_early, cancelled]}
        products: {type: integer, description: "How many it has, or had when it was ended."}
        starts_at: {$ref: "#/components/schemas/Time"}
        ends_at: {type: string, format: date-time, nullable: true, description: As planned. Null if it runs until it is ended.}
        ended_at: {$ref: "#/components/schemas/Time"}
        ended_by: {type: integer, format: int64, description: The batch that ended or cancelled it.}
    Faults: {type: array, items: {$ref: "#/components/schemas/Fault"}}
    Fault:
      type: object
      required: [code, detail]
      properties:
        line: {type: integer, description: "The line of a file, or an item's place counted from 1."}
        id: {$ref: "#/components/schemas/ID"}
        sku: {type: string}
        code: {type: string, description: "Stable, for programs."}
        field: {type: string}
        detail: {type: string}
    Prices:
      type: object
      required: [items, missing]
      properties:
        items:
          type: array
          items:
            type: object
            required: [id, sku, price, regular_price, currency, version]
            properties:
              id: {$ref: "#/components/schemas/ID"}
              sku: {type: string}
              price: {$ref: "#/components/schemas/Money"}
              regular_price: {$ref: "#/components/schemas/Money"}
              prior_price: {$ref: "#/components/schemas/Money"}
              currency: {type: string}
              version: {type: integer, format: int64}
              sale_ends_at: {$ref: "#/components/schemas/Time"}
        missing:
          type: array
          description: The ids or SKUs of unknown and withdrawn products.
          items: {oneOf: [{$ref: "#/components/schemas/ID"}, {type: string}]}
    Change:
      type: object
      required: [id, sku, version, price, regular_price, currency, status, batch_id, cause]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        sku: {type: string}
        version: {type: integer, format: int64, description: It stays the same when a sale starts or ends on time.}
        price: {$ref: "#/components/schemas/Money"}
        regular_price: {$ref: "#/components/schemas/Money"}
        currency: {type: string}
        status: {type: string, enum: [on_sale, withdrawn]}
        batch_id: {$ref: "#/components/schemas/ID"}
        cause: {type: string, description: "batch.applied, sale.started or sale.ended. Later releases may add others."}
    Event:
      type: object
      description: What a webhook channel is sent for an event that it asks for, signed as Standard Webhooks says.
      required: [type, timestamp, title, text, data]
      properties:
        type: {type: string, enum: [batch.applied, batch.visible, sale.started, sale.ended, batch.awaiting_approval]}
        timestamp: {$ref: "#/components/schemas/Time"}
        title: {type: string}
        text: {type: string}
        link: {type: string}
        data:
          type: object
          required: [deployment, batch_id, products, at, cursor]
          properties:
            deployment: {type: string}
            batch_id: {$ref: "#/components/schemas/ID"}
            sale_id: {$ref: "#/components/schemas/ID"}
            products: {type: integer}
            at: {$ref: "#/components/schemas/Time"}
            requested_by: {type: string, description: For batch.awaiting_approval.}
            note: {type: string, description: For batch.awaiting_approval.}
            cursor: {type: string, description: "From here, GET /admin/v1/changes gives the event's products first."}
    CacheEntry:
      type: object
      required: [key, cached, ttl_ms, cached_version, db_version, visible_by]
      properties:
        key: {type: string}
        cached: {type: boolean}
        ttl_ms: {type: integer, nullable: true}
        cached_version: {type: integer, format: int64, nullable: true}
        db_version: {type: integer, format: int64}
        visible_by: {type: string, format: date-time, nullable: true, description: For the latest edit.}
    IncidentKind: {type: string, enum: [delete, flush, tamper, blocked, eviction, blind, late, drift, unavailable]}
    IncidentState: {type: string, enum: [open, acknowledged, resolved]}
    Caller:
      type: object
      nullable: true
      required: [known]
      properties:
        known: {type: boolean, description: False for a suspect.}
        addr: {type: string}
        user: {type: string}
        name: {type: string}
        command: {type: string}
    Incident:
      type: object
      required: [id, kind, severity, state, count, keys, caller, callers, first_at, last_at]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        kind: {$ref: "#/components/schemas/IncidentKind"}
        scope: {type: string}
        prefix: {type: string, description: What the keys concerned begin with. Absent if it concerns all keys.}
        severity: {type: string, enum: [info, warning, critical]}
        state: {$ref: "#/components/schemas/IncidentState"}
        count: {type: integer, format: int64}
        keys: {type: array, items: {type: string}}
        caller: {$ref: "#/components/schemas/Caller"}
        callers: {type: array, items: {$ref: "#/components/schemas/Caller"}}
        detail: {type: string}
        fix: {type: string}
        batch_id: {$ref: "#/components/schemas/ID"}
        first_at: {$ref: "#/components/schemas/Time"}
        last_at: {$ref: "#/components/schemas/Time"}
        heals_by: {$ref: "#/components/schemas/Time"}
        resolved_at: {$ref: "#/components/schemas/Time"}
