# Shelflife with MySQL, Redis and monitoring, on one machine.
# The passwords come from .env and have no defaults: see docs/deployment.md.
name: shelflife

x-shelflife: &shelflife
  build: .
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-checks: &checks
  interval: 5s
  timeout: 3s
  retries: 5
  start_period: 90s

services:
  shelflife:
    <<: *shelflife
    restart: unless-stopped
    stop_grace_period: 30s
    environment:
      SHELFLIFE_DB: mysql://shelflife:${MYSQL_PASSWORD:?set it in .env}@mysql:3306/shelflife
      SHELFLIFE_REDIS: redis://shelflife:${REDIS_SERVICE_PASSWORD:?set it in .env}@redis:6379/0
      SHELFLIFE_WATCH_REDIS: redis://shelflife-watch:${REDIS_WATCHER_PASSWORD:?set it in .env}@redis:6379/0
      SHELFLIFE_ADMIN_PASSWORD: ${ADMIN_PASSWORD:?set it in .env}
      SHELFLIFE_CONSOLE_URL: http://127.0.0.1:8081
      SHELFLIFE_REDIS_ADMINS: admin
      SHELFLIFE_EDGE_TTL: ${EDGE_TTL:-0s}
    tmpfs: [/tmp]
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:8081:8081"]
    depends_on:
      mysql: { condition: service_healthy }
      redis: { condition: service_healthy }

  # An example of a cache in front. It keeps nothing until an edge TTL is set: see docs/edge.md.
  nginx:
    image: nginx:1.28.0
    restart: unless-stopped
    volumes: ["./internal/nginx/shelflife.conf:/etc/nginx/conf.d/default.conf:ro"]
    ports: ["127.0.0.1:8082:80"]
    depends_on:
      shelflife: { condition: service_started, restart: true }

  mysql:
    image: mysql:8.4.2
    restart: unless-stopped
    environment:
      MYSQL_DATABASE: shelflife
      MYSQL_USER: shelflife
      MYSQL_PASSWORD: ${MYSQL_PASSWORD:?set it in .env}
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
    volumes: ["mysql:/var/lib/mysql"]
    healthcheck:
      <<: *checks
      # Over TCP, which the server that sets up the database does not listen on.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]

  # Writes Redis's users, so that they always suit the version of Shelflife.
  redis-users:
    <<: *shelflife
    network_mode: none
    environment:
      SHELFLIFE_SERVICE_PASSWORD: ${REDIS_SERVICE_PASSWORD:?set it in .env}
      SHELFLIFE_WATCHER_PASSWORD: ${REDIS_WATCHER_PASSWORD:?set it in .env}
      SHELFLIFE_TEAM_PASSWORD: ${REDIS_TEAM_PASSWORD:?set it in .env}
      REDIS_ADMIN_PASSWORD: ${REDIS_ADMIN_PASSWORD:?set it in .env}
    entrypoint: [sh, -ec]
    command:
      - |
        exec > "$$SHELFLIFE_DATA_DIR/users.acl"
        shelflife acl
        echo "user admin reset on >$$REDIS_ADMIN_PASSWORD ~* &* +@all"
        echo "user default reset off"
    volumes: ["redis-users:/data"]

  redis:
    image: redis:8.8.0
    restart: unless-stopped
    # Nothing is saved: a cache that comes back with older data serves old prices.
    command: [redis-server, --aclfile, /acl/users.acl, --notify-keyspace-events, KA, --save, ""]
    environment:
      REDISCLI_AUTH: ${REDIS_ADMIN_PASSWORD:?set it in .env}
    volumes: ["redis-users:/acl:ro"]
    ports: ["127.0.0.1:6379:6379"]
    healthcheck:
      <<: *checks
      test: [CMD, redis-cli, -e, --user, admin, ping]
    depends_on:
      redis-users: { condition: service_completed_successfully }

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    volumes:
      - ./monitor/prometheus/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./monitor/prometheus/rules.yml:/etc/prometheus/rules.yml:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]
    healthcheck:
      <<: *checks
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]

  alertmanager:
    image: prom/alertmanager:v0.28.1
    restart: unless-stopped
    volumes:
      - ./monitor/prometheus/alertmanager.yml:/etc/alertmanager/alertmanager.yml:ro
      - alertmanager:/alertmanager
    ports: ["127.0.0.1:9093:9093"]
    healthcheck:
      <<: *checks
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9093/-/ready"]

  grafana:
    image: grafana/grafana:12.1.1
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/shelflife.json
    volumes:
      - ./monitor/grafana/datasources.yml:/etc/grafana/provisioning/datasources/shelflife.yml:ro
      - ./monitor/grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/shelflife.yml:ro
      - ./monitor/grafana/dashboard.json:/etc/grafana/dashboards/shelflife.json:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]
    healthcheck:
      <<: *checks
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
    depends_on:
      prometheus: { condition: service_healthy }

volumes:
  mysql:
  redis-users:
  prometheus:
  alertmanager:
  grafana:
