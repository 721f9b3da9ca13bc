# For a Prometheus on the servers' machine, since metrics are only on loopback.

global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files:
  - alerts.yml

# Without this the rules fire, and nobody is told.
alerting:
  alertmanagers:
    - static_configs:
        - targets: ["127.0.0.1:9093"]

scrape_configs:
  - job_name: duoselect
    static_configs:
      - targets: ["127.0.0.1:18081", "127.0.0.1:18082"]
