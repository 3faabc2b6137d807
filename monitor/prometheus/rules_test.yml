rule_files: [rules.yml]
evaluation_interval: 30s

tests:
  - name: reads rise from 30 a second to 300
    interval: 1m
    input_series:
      - series: 'shelflife_database_read_products_total{job="shelflife"}'
        values: 0+1800x40 90000+18000x10
    alert_rule_test:
      - { eval_time: 39m, alertname: ShelflifeDatabaseReadSurge, exp_alerts: [] }
      - eval_time: 43m
        alertname: ShelflifeDatabaseReadSurge
        exp_alerts:
          - exp_labels: { job: shelflife, severity: warning }
            exp_annotations:
              summary: The cache is reading three times as much from the database as usual.
              description: Look for a delete, flush or eviction incident, a lowered TTL, or a large publish now.

  - name: a quiet shop goes from 1 read a second to 10
    interval: 1m
    input_series:
      - series: 'shelflife_database_read_products_total{job="shelflife"}'
        values: 0+60x40 3000+600x10
    alert_rule_test:
      - { eval_time: 43m, alertname: ShelflifeDatabaseReadSurge, exp_alerts: [] }

  - name: one watcher falls silent, then the other
    interval: 1m
    input_series:
      - series: 'shelflife_watcher_last_proof_timestamp_seconds{job="shelflife",instance="a",node="r1"}'
        values: 0x20
      - series: 'shelflife_watcher_last_proof_timestamp_seconds{job="shelflife",instance="b",node="r1"}'
        values: 0+60x10 600x10
    alert_rule_test:
      - { eval_time: 9m, alertname: ShelflifeWatcherSilent, exp_alerts: [] }
      - eval_time: 14m
        alertname: ShelflifeWatcherSilent
        exp_alerts:
          - exp_labels: { job: shelflife, node: r1, severity: critical }
            exp_annotations:
              summary: No watcher has had an event from Redis r1 for minutes.
              description: Deletes would go unnoticed. Run `shelflife doctor`.

  - name: one watcher goes blind, then the other
    interval: 1m
    input_series:
      - series: 'shelflife_watcher_blind{job="shelflife",instance="a"}'
        values: 1x20
      - series: 'shelflife_watcher_blind{job="shelflife",instance="b"}'
        values: 0x10 1x10
    alert_rule_test:
      - { eval_time: 9m, alertname: ShelflifeWatcherBlind, exp_alerts: [] }
      - eval_time: 14m
        alertname: ShelflifeWatcherBlind
        exp_alerts:
          - exp_labels: { job: shelflife, severity: warning }
            exp_annotations:
              summary: Every instance's watcher says that it cannot see.
              description: The console names the cause. Run `shelflife doctor`.

  - name: one instance stops, then the other
    interval: 1m
    input_series:
      - series: 'up{job="shelflife",instance="a"}'
        values: 0x20
      - series: 'up{job="shelflife",instance="b"}'
        values: 1x10 0x10
    alert_rule_test:
      - { eval_time: 9m, alertname: ShelflifeDown, exp_alerts: [] }
      - eval_time: 14m
        alertname: ShelflifeDown
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No Shelflife instance answers.
              description: Customers get no products, and nothing watches Redis.

  - name: errors rise from 0.1% to 9%
    interval: 1m
    input_series:
      - series: 'shelflife_http_requests_total{job="shelflife",listener="api",route="/api/v1/products/:id",code="200"}'
        values: 0+1000x20
      - series: 'shelflife_http_requests_total{job="shelflife",listener="api",route="/api/v1/products/:id",code="503"}'
        values: 0+1x10 110+100x10
    alert_rule_test:
      - { eval_time: 9m, alertname: ShelflifeCustomerErrors, exp_alerts: [] }
      - eval_time: 15m
        alertname: ShelflifeCustomerErrors
        exp_alerts:
          - exp_labels: { job: shelflife, severity: critical }
            exp_annotations:
              summary: More than 1% of customers' requests fail.
              description: The database is down or overloaded. Cached products are still served.

  - name: Redis goes away
    interval: 1m
    input_series:
      - series: 'shelflife_redis_breaker_open{job="shelflife",instance="a"}'
        values: 0x10 1x10
    alert_rule_test:
      - { eval_time: 9m, alertname: ShelflifeRedisUnreachable, exp_alerts: [] }
      - eval_time: 14m
        alertname: ShelflifeRedisUnreachable
        exp_alerts:
          - exp_labels: { job: shelflife, instance: a, severity: warning }
            exp_annotations:
              summary: "a is serving without Redis."
              description: Its reads go to the database, within the limit, and are refused past it.

  - name: a promise is broken once
    interval: 1m
    input_series:
      - series: 'shelflife_promises_late_total{job="shelflife"}'
        values: 0x10 1x20
    alert_rule_test:
      - { eval_time: 9m, alertname: ShelflifePromiseBroken, exp_alerts: [] }
      - eval_time: 12m
        alertname: ShelflifePromiseBroken
        exp_alerts:
          - exp_labels: { job: shelflife, severity: critical }
            exp_annotations:
              summary: An old version was still cached after the time that the console stated.
              description: Someone else may be writing or prolonging entries. Open the late incident, and publish its batch now.
      - { eval_time: 25m, alertname: ShelflifePromiseBroken, exp_alerts: [] }

  - name: the pool runs dry
    interval: 1m
    input_series:
      - series: 'shelflife_database_connection_wait_seconds_total{job="shelflife",instance="a"}'
        values: 0x10 120+120x15
    alert_rule_test:
      - { eval_time: 9m, alertname: ShelflifePoolSaturated, exp_alerts: [] }
      - eval_time: 20m
        alertname: ShelflifePoolSaturated
        exp_alerts:
          - exp_labels: { job: shelflife, instance: a, severity: warning }
            exp_annotations:
              summary: "a keeps waiting for database connections."
              description: Look for slow queries before raising --db-conns.

  - name: the publisher stops succeeding, while pruning is only rare
    interval: 1m
    input_series:
      - series: 'shelflife_loop_last_success_timestamp_seconds{instance="a",loop="publish"}'
        values: 0+60x10 600x10
      - series: 'shelflife_loop_last_success_timestamp_seconds{instance="a",loop="prune_incidents"}'
        values: 0x20
    alert_rule_test:
      - { eval_time: 12m, alertname: ShelflifeBackgroundWorkFailing, exp_alerts: [] }
      - eval_time: 17m
        alertname: ShelflifeBackgroundWorkFailing
        exp_alerts:
          - exp_labels: { instance: a, loop: publish, severity: warning }
            exp_annotations:
              summary: The loop publish on a has not succeeded for minutes.
              description: Search that instance's log for "background work is failing", which gives the error.
