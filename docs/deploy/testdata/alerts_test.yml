# For promtool. Two healthy minutes, in which no alert may fire, then three in
# which every one must.
rule_files: [../alerts.yml]
evaluation_interval: 5s
tests:
  - interval: 5s
    input_series:
      - { series: 'up{job="duoselect",instance="a"}', values: 1x24 0x36 }
      - { series: 'duoselect_database_up{job="duoselect",instance="a"}', values: 1x24 0x36 }
      - { series: 'duoselect_outcomes_total{code="ok"}', values: 0+1000x60 }
      - { series: 'duoselect_outcomes_total{code="busy"}', values: 0+10x24 440+200x36 }
      - { series: 'duoselect_decision_seconds_bucket{le="0.256"}', values: 0+100x24 2450+50x36 }
      - { series: 'duoselect_decision_seconds_bucket{le="1.024"}', values: 0+100x60 }
      - { series: 'duoselect_decision_seconds_bucket{le="+Inf"}', values: 0+100x60 }
      - { series: 'duoselect_queue_depth{job="duoselect",instance="a"}', values: 500x24 6000x36 }
      - { series: 'duoselect_redis_fallback{job="duoselect",instance="a"}', values: 0x24 1x36 }
      - { series: 'duoselect_innodb_row_lock_waits_total', values: 0+500x24 17000+5000x36 }
      - { series: 'duoselect_version_conflicts_total', values: 0+50x24 1700+500x36 }
      - { series: 'duoselect_token_failures_total', values: 0+5x24 170+50x36 }
      - { series: 'duoselect_rate_limited_total', values: 0+50x24 1700+500x36 }
    promql_expr_test:
      - { eval_time: 2m, expr: ALERTS, exp_samples: [] }
      - eval_time: 5m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples:
          - { labels: '{alertname="DuoselectServerDown"}', value: 1 }
          - { labels: '{alertname="DuoselectNoServer"}', value: 1 }
          - { labels: '{alertname="DuoselectDatabaseDown"}', value: 1 }
          - { labels: '{alertname="DuoselectBusy"}', value: 1 }
          - { labels: '{alertname="DuoselectSlow"}', value: 1 }
          - { labels: '{alertname="DuoselectQueueFilling"}', value: 1 }
          - { labels: '{alertname="DuoselectRedisFallback"}', value: 1 }
          - { labels: '{alertname="DuoselectRowLockWaits"}', value: 1 }
          - { labels: '{alertname="DuoselectVersionConflicts"}', value: 1 }
          - { labels: '{alertname="DuoselectTokenFailures"}', value: 1 }
          - { labels: '{alertname="DuoselectRateLimited"}', value: 1 }

  # A small cohort that is all busy, beside a large one that is healthy.
  - interval: 5s
    input_series:
      - { series: 'duoselect_outcomes_total{code="ok",cohort="cs"}', values: 0+10000x24 }
      - { series: 'duoselect_outcomes_total{code="busy",cohort="cs"}', values: 0x24 }
      - { series: 'duoselect_outcomes_total{code="busy",cohort="ee"}', values: 0+10x24 }
    alert_rule_test:
      - eval_time: 2m
        alertname: DuoselectBusy
        exp_alerts:
          - exp_labels: { cohort: ee, severity: critical }
            exp_annotations: { summary: Over 5% of decisions are answered busy (ee) }
