# Prometheus alert rules. docs/operations.md says what to do when each fires.
# A rush is over in a minute or two, so the windows are short: scrape every 5 seconds.
# Sums are by cohort, so that one cohort's rush cannot hide another's trouble.

groups:
  - name: duoselect
    rules:
      - alert: DuoselectServerDown
        expr: up{job="duoselect"} == 0
        for: 15s
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer"

      - alert: DuoselectNoServer
        expr: absent(up{job="duoselect"} == 1)
        for: 15s
        labels: { severity: critical }
        annotations:
          summary: No server answers

      - alert: DuoselectDatabaseDown
        expr: duoselect_database_up == 0
        for: 10s
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot write to the database{{ with $labels.cohort }} ({{ . }}){{ end }}"

      - alert: DuoselectBusy
        expr: |
          sum by (cohort) (rate(duoselect_outcomes_total{code="busy"}[30s]))
            / sum by (cohort) (rate(duoselect_outcomes_total[30s])) > 0.05
        for: 15s
        labels: { severity: critical }
        annotations:
          summary: "Over 5% of decisions are answered busy{{ with $labels.cohort }} ({{ . }}){{ end }}"

      - alert: DuoselectSlow
        expr: histogram_quantile(0.99, sum by (cohort, le) (rate(duoselect_decision_seconds_bucket[30s]))) > 0.5
        for: 30s
        labels: { severity: warning }
        annotations:
          summary: "The slowest 1% of decisions take over half a second{{ with $labels.cohort }} ({{ . }}){{ end }}"

      - alert: DuoselectQueueFilling
        expr: duoselect_queue_depth > 4096
        for: 10s
        labels: { severity: warning }
        annotations:
          summary: "The queue of {{ $labels.instance }} is over half full{{ with $labels.cohort }} ({{ . }}){{ end }}"

      - alert: DuoselectRedisFallback
        expr: max by (instance) (duoselect_redis_fallback) == 1
        for: 15s
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is doing without Redis"

      # Every server reports the same MySQL counter, hence max.
      - alert: DuoselectRowLockWaits
        expr: max(rate(duoselect_innodb_row_lock_waits_total[30s])) > 500
        for: 30s
        labels: { severity: warning }
        annotations:
          summary: Over 500 row-lock waits a second

      - alert: DuoselectVersionConflicts
        expr: sum by (cohort) (rate(duoselect_version_conflicts_total[30s])) > 50
        for: 30s
        labels: { severity: warning }
        annotations:
          summary: "Over 50 version conflicts a second{{ with $labels.cohort }} ({{ . }}){{ end }}"

      - alert: DuoselectTokenFailures
        expr: sum by (cohort) (rate(duoselect_token_failures_total[1m])) > 5
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "Over 5 bad tokens a second{{ with $labels.cohort }} ({{ . }}){{ end }}"

      - alert: DuoselectRateLimited
        expr: sum by (cohort) (rate(duoselect_rate_limited_total[1m])) > 50
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "Over 50 requests a second are refused by rate limits{{ with $labels.cohort }} ({{ . }}){{ end }}"
