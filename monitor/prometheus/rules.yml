# Alerts that must fire even when Shelflife cannot speak for itself.
# They assume one deployment for each job, and the job name "shelflife".
groups:
  - name: shelflife
    rules:
      - record: job:shelflife_database_read_products:rate2m
        expr: sum by (job) (rate(shelflife_database_read_products_total[2m]))

      - alert: ShelflifeDatabaseReadSurge
        # Products, not queries: fills are grouped, which hides a surge in queries.
        # The floor keeps a quiet shop's noise from counting as a surge.
        expr: |
          job:shelflife_database_read_products:rate2m > 20
          and
          job:shelflife_database_read_products:rate2m > 3 * avg_over_time(job:shelflife_database_read_products:rate2m[30m] offset 5m)
        for: 30s
        labels: { severity: warning }
        annotations:
          summary: The cache is reading three times as much from the database as usual.
          description: Look for a delete, flush or eviction incident, a lowered TTL, or a large publish now.

      - alert: ShelflifeWatcherSilent
        # One instance that sees a node is enough, so take the latest proof.
        expr: time() - max by (job, node) (shelflife_watcher_last_proof_timestamp_seconds) > 60
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No watcher has had an event from Redis {{ $labels.node }} for minutes.
          description: Deletes would go unnoticed. Run `shelflife doctor`.

      - alert: ShelflifeWatcherBlind
        expr: min by (job, node) (shelflife_watcher_blind) == 1
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: Every instance's watcher says that it cannot see.
          description: The console names the cause. Run `shelflife doctor`.

      - alert: ShelflifeDown
        expr: absent(up{job="shelflife"} == 1)
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No Shelflife instance answers.
          description: Customers get no products, and nothing watches Redis.

      - alert: ShelflifeCustomerErrors
        expr: |
          sum by (job) (rate(shelflife_http_requests_total{listener="api", route=~"/api/.*", code=~"5.."}[2m]))
          /
          sum by (job) (rate(shelflife_http_requests_total{listener="api", route=~"/api/.*"}[2m])) > 0.01
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: More than 1% of customers' requests fail.
          description: The database is down or overloaded. Cached products are still served.

      - alert: ShelflifeRedisUnreachable
        expr: shelflife_redis_breaker_open == 1
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is serving without Redis."
          description: Its reads go to the database, within the limit, and are refused past it.

      - alert: ShelflifePromiseBroken
        expr: sum by (job) (increase(shelflife_promises_late_total[10m])) > 0
        labels: { severity: critical }
        annotations:
          summary: An old version was still cached after the time that the console stated.
          description: Someone else may be writing or prolonging entries. Open the late incident, and publish its batch now.

      - alert: ShelflifePoolSaturated
        expr: rate(shelflife_database_connection_wait_seconds_total[5m]) > 0.5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} keeps waiting for database connections."
          description: Look for slow queries before raising --db-conns.

      - alert: ShelflifeBackgroundWorkFailing
        # These loops all run at least every five seconds.
        expr: time() - shelflife_loop_last_success_timestamp_seconds{loop=~"publish|settings_sync|incidents|database_clock"} > 120
        for: 3m
        labels: { severity: warning }
        annotations:
          summary: The loop {{ $labels.loop }} on {{ $labels.instance }} has not succeeded for minutes.
          description: Search that instance's log for "background work is failing", which gives the error.
