# Alertmanager, as docker-compose.yml runs it. Alerts show on its own page, and
# go nowhere else until the receiver is given a destination.
route:
  receiver: on-call
  group_by: [alertname]
  group_wait: 10s

receivers:
  - name: on-call
