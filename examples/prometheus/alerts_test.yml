# promtool test rules alerts_test.yml
rule_files:
  - alerts.yml
evaluation_interval: 1m

tests:
  - name: a stall fires at once, and ends when the run moves
    interval: 1m
    input_series:
      - series: scopetop_no_progress_seconds{instance="a:9753", device="3"}
        values: 0 4 12 0
      - series: scopetop_no_progress_seconds{instance="a:9753", host="b", device="0"}
        values: 0 0 0 8
    alert_rule_test:
      - { eval_time: 1m, alertname: ScopetopRunStalled, exp_alerts: [] }
      - eval_time: 2m
        alertname: ScopetopRunStalled
        exp_alerts:
          - exp_labels: { severity: critical, instance: "a:9753", device: "3" }
            exp_annotations:
              summary: A run on a:9753 device 3 has not moved for 12s
              description: Run `scopetop report` on that host while the run still hangs.
      - eval_time: 3m
        alertname: ScopetopRunStalled
        exp_alerts:
          - exp_labels: { severity: critical, instance: "a:9753", host: b, device: "0" }
            exp_annotations:
              summary: A run on b device 0 has not moved for 8s
              description: Run `scopetop report` on that host while the run still hangs.

  - name: an overdue run fires, and one that is merely long does not
    interval: 1m
    input_series:
      - { series: 'scopetop_run_age_seconds{instance="a", device="0"}', values: 0 3 9 0 }
      - { series: 'scopetop_run_overdue{instance="a", device="0"}', values: 0 1 1 0 }
      - { series: 'scopetop_run_age_seconds{instance="a", device="1"}', values: 0 60 120 180 }
      - { series: 'scopetop_run_overdue{instance="a", device="1"}', values: 0 0 0 0 }
    alert_rule_test:
      - { eval_time: 1m, alertname: ScopetopRunOverdue, exp_alerts: [] }
      - eval_time: 2m
        alertname: ScopetopRunOverdue
        exp_alerts:
          - exp_labels: { severity: critical, instance: a, device: "0" }
            exp_annotations:
              summary: A run on a device 0 has gone on for 9s, far past its usual time
              description: Run `scopetop report` on that host while the run still hangs.
      - { eval_time: 3m, alertname: ScopetopRunOverdue, exp_alerts: [] }

  - name: a slowdown fires once it has lasted
    interval: 1m
    input_series:
      - { series: 'scopetop_slowdown_ratio{instance="a", device="0"}', values: 1+0x4 2.5+0x20 }
    alert_rule_test:
      - { eval_time: 10m, alertname: ScopetopSlowdown, exp_alerts: [] }
      - eval_time: 16m
        alertname: ScopetopSlowdown
        exp_alerts:
          - exp_labels: { severity: warning, instance: a, device: "0" }
            exp_annotations:
              summary: Runs on a device 0 take 2.5 times as long as they did
              description: Run `scopetop report` on a capture or a log of the job, for when it began.

  - name: a kill, a driver's error and a graph that is too large are failures
    interval: 1m
    input_series:
      - { series: 'scopetop_runs_total{instance="a", device="0", verdict="killed"}', values: 0 0 1 }
      - { series: 'scopetop_runs_total{instance="a", device="0", verdict="driver-error"}', values: 0 0 1 }
      - { series: 'scopetop_runs_total{instance="a", device="0", verdict="graph-too-large"}', values: 0 0 1 }
    promql_expr_test:
      - expr: count(ALERTS{alertname="ScopetopRunFailed", alertstate="firing"})
        eval_time: 2m
        exp_samples: [{ labels: "{}", value: 3 }]

  - name: a failure fires for ten minutes, also a device's first run
    interval: 1m
    input_series:
      - series: scopetop_runs_total{instance="a", device="0", verdict="finished"}
        values: 0+100x60
      - series: scopetop_runs_total{instance="a", device="0", verdict="reclaim-stalled"}
        values: 0+0x19 1+0x40
      - series: scopetop_runs_total{instance="a", device="1", verdict="tensor-wait"}
        values: _x40 1+0x20
    alert_rule_test:
      - { eval_time: 19m, alertname: ScopetopRunFailed, exp_alerts: [] }
      - eval_time: 21m
        alertname: ScopetopRunFailed
        exp_alerts:
          - exp_labels: { severity: critical, instance: a, device: "0", verdict: reclaim-stalled }
            exp_annotations:
              summary: "A run on a device 0 failed: reclaim-stalled"
              description: Run `scopetop report` on the job's output folder or on a capture of it.
      - { eval_time: 35m, alertname: ScopetopRunFailed, exp_alerts: [] }
      - eval_time: 41m
        alertname: ScopetopRunFailed
        exp_alerts:
          - exp_labels: { severity: critical, instance: a, device: "1", verdict: tensor-wait }
            exp_annotations:
              summary: "A run on a device 1 failed: tensor-wait"
              description: Run `scopetop report` on the job's output folder or on a capture of it.
      - { eval_time: 55m, alertname: ScopetopRunFailed, exp_alerts: [] }

  - name: a ring that stays full fires; one spike and a dep pool do not
    interval: 1m
    input_series:
      - series: scopetop_ring_peak_ratio{instance="a", device="0", resource="task_window", ring="3"}
        values: 1+0x20
      - series: scopetop_ring_peak_ratio{instance="a", device="0", resource="dep_pool", ring="3"}
        values: 1+0x20
      - series: scopetop_ring_peak_ratio{instance="a", device="0", resource="heap", ring="3"}
        values: 0.2+0x14 1 1 0.2+0x4
    alert_rule_test:
      - { eval_time: 14m, alertname: ScopetopRingNearlyFull, exp_alerts: [] }
      - eval_time: 16m
        alertname: ScopetopRingNearlyFull
        exp_alerts:
          - exp_labels: { severity: info, instance: a, device: "0", resource: task_window, ring: "3" }
            exp_annotations:
              summary: task_window of ring 3 on a device 0 keeps reaching 100%

  - name: lost records fire, though none were dropped
    interval: 1m
    input_series:
      - series: scopetop_records_dropped_total{instance="a", device="0", collector="dep_gen"}
        values: 0+0x40
      - series: scopetop_records_lost_total{instance="a", device="0", collector="dep_gen"}
        values: 0+0x19 5+0x20
    alert_rule_test:
      - { eval_time: 19m, alertname: ScopetopRecordsMissing, exp_alerts: [] }
      - eval_time: 21m
        alertname: ScopetopRecordsMissing
        exp_alerts:
          - exp_labels: { severity: warning, instance: a, device: "0", collector: dep_gen }
            exp_annotations:
              summary: The dep_gen collector on a device 0 is missing records
      - { eval_time: 35m, alertname: ScopetopRecordsMissing, exp_alerts: [] }

  - name: blindness fires after five minutes
    interval: 1m
    input_series:
      - series: scopetop_runners{instance="a", sight="none"}
        values: 1+0x10
      - series: scopetop_runners{instance="a", sight="full"}
        values: 4+0x10
      - series: scopetop_host_up{instance="a", host="b"}
        values: 0+0x10
      - series: up{instance="c", job="scopetop"}
        values: 0+0x10
    alert_rule_test:
      - { eval_time: 4m, alertname: ScopetopCannotRead, exp_alerts: [] }
      - eval_time: 6m
        alertname: ScopetopCannotRead
        exp_alerts:
          - exp_labels: { severity: warning, instance: a, sight: none }
            exp_annotations:
              summary: scopetop on a cannot read a runtime process
              description: Run `scopetop report` there as the same user. It names the cause and the fix.
      - eval_time: 6m
        alertname: ScopetopHostUnreachable
        exp_alerts:
          - exp_labels: { severity: warning, instance: a, host: b }
            exp_annotations:
              summary: scopetop on a has lost its link to b
      - eval_time: 6m
        alertname: ScopetopDown
        exp_alerts:
          - exp_labels: { severity: warning, instance: c, job: scopetop }
            exp_annotations:
              summary: scopetop on c does not answer

  - name: a suspect fires once it has lasted
    interval: 1m
    input_series:
      - series: scopetop_rank_suspect{instance="a", device="2", kind="rank-slow"}
        values: 1 1 1 stale
    alert_rule_test:
      - { eval_time: 0m, alertname: ScopetopRankSuspect, exp_alerts: [] }
      - eval_time: 2m
        alertname: ScopetopRankSuspect
        exp_alerts:
          - exp_labels: { severity: warning, instance: a, device: "2", kind: rank-slow }
            exp_annotations:
              summary: "a device 2 holds up its job: rank-slow"
              description: Run `scopetop report` on that host for the cause.
      - { eval_time: 4m, alertname: ScopetopRankSuspect, exp_alerts: [] }

  - name: a straggler is found across hosts, but not across jobs or programs, nor from jitter
    interval: 1m
    input_series:
      - series: scopetop_rank_usual_run_seconds{instance="a", device="0", job_id="a:1", program="9f"}
        values: 0.5+0x30
      - series: scopetop_rank_usual_run_seconds{instance="b", device="0", job_id="a:1", program="9f"}
        values: 0.5+0x4 0.7+0x25
      - series: scopetop_rank_usual_run_seconds{instance="c", device="0", job_id="a:1", program="9f"}
        values: 0.5+0x9 1.4+0x20
      - series: scopetop_rank_usual_run_seconds{instance="d", device="0", job_id="a:1", program="77"}
        values: 9+0x30
      - series: scopetop_rank_usual_run_seconds{instance="a", device="1", job_id="e:1", program="9f"}
        values: 9+0x30
      - series: scopetop_rank_usual_run_seconds{instance="e", device="1", job_id="e:1", program="9f"}
        values: 1+0x30
    alert_rule_test:
      - { eval_time: 19m, alertname: ScopetopStraggler, exp_alerts: [] }
      - eval_time: 21m
        alertname: ScopetopStraggler
        exp_alerts:
          - exp_labels: { severity: warning, instance: c, device: "0", job_id: "a:1", program: 9f }
            exp_annotations:
              summary: Runs on c device 0 take 2.0 times as long as is usual in job a:1
