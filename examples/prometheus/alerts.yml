# Alerting rules for `scopetop serve`. Test them with: promtool test rules alerts_test.yml
groups:
  - name: scopetop
    rules:
      # No `for`: the metric is a duration already, and the runtime soon ends a hang by itself.
      # Raise the threshold above your slowest kernel.
      - alert: ScopetopRunStalled
        expr: scopetop_no_progress_seconds > 5
        labels:
          severity: critical
        annotations:
          summary: >-
            A run on {{ or $labels.host $labels.instance }} device {{ $labels.device }}
            has not moved for {{ $value | humanizeDuration }}
          description: Run `scopetop report` on that host while the run still hangs.

      # With scope stats off, hardware shows no progress, and only the clock tells of a hang.
      - alert: ScopetopRunOverdue
        expr: scopetop_run_age_seconds > 5 and scopetop_run_overdue == 1
        labels:
          severity: critical
        annotations:
          summary: >-
            A run on {{ or $labels.host $labels.instance }} device {{ $labels.device }}
            has gone on for {{ $value | humanizeDuration }}, far past its usual time
          description: Run `scopetop report` on that host while the run still hangs.

      - alert: ScopetopSlowdown
        expr: scopetop_slowdown_ratio >= 1.5
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            Runs on {{ or $labels.host $labels.instance }} device {{ $labels.device }} take
            {{ $value | printf "%.1f" }} times as long as they did
          description: Run `scopetop report` on a capture or a log of the job, for when it began.

      # A deadlock is over within a second, so only the counter shows it. The second half catches
      # a device's very first run, which increase() has nothing to compare with.
      - alert: ScopetopRunFailed
        expr: |
          increase(scopetop_runs_total{verdict!~"finished|no-records|end-not-seen|records-lost"}[10m]) > 0
          or (
            scopetop_runs_total{verdict!~"finished|no-records|end-not-seen|records-lost"} > 0
            unless scopetop_runs_total offset 10m
          )
        labels:
          severity: critical
        annotations:
          summary: >-
            A run on {{ or $labels.host $labels.instance }} device {{ $labels.device }}
            failed: {{ $labels.verdict }}
          description: Run `scopetop report` on the job's output folder or on a capture of it.

      # A server compares the ranks that it can see.
      - alert: ScopetopRankSuspect
        expr: scopetop_rank_suspect
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ or $labels.host $labels.instance }} device {{ $labels.device }}
            holds up its job: {{ $labels.kind }}
          description: Run `scopetop report` on that host for the cause.

      # No one server sees a job of many hosts, so this compares them. It takes three ranks for a
      # median to mean anything.
      - alert: ScopetopStraggler
        expr: |
          scopetop_rank_usual_run_seconds / on (job_id, program) group_left ()
            quantile by (job_id, program) (0.5, scopetop_rank_usual_run_seconds) > 1.5
          and on (job_id, program) count by (job_id, program) (scopetop_rank_usual_run_seconds) >= 3
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            Runs on {{ or $labels.host $labels.instance }} device {{ $labels.device }} take
            {{ $value | printf "%.1f" }} times as long as is usual in job {{ $labels.job_id }}

      # A full ring that drains is only back-pressure, and a dep pool fills by design.
      - alert: ScopetopRingNearlyFull
        expr: scopetop_ring_peak_ratio{resource!="dep_pool"} >= 0.95
        for: 15m
        labels:
          severity: info
        annotations:
          summary: >-
            {{ $labels.resource }}{{ with $labels.ring }} of ring {{ . }}{{ end }}
            on {{ or $labels.host $labels.instance }} device {{ $labels.device }}
            keeps reaching {{ $value | humanizePercentage }}

      - alert: ScopetopRecordsMissing
        expr: |
          increase(scopetop_records_dropped_total[10m]) + increase(scopetop_records_lost_total[10m]) > 0
          or (
            scopetop_records_dropped_total + scopetop_records_lost_total > 0
            unless scopetop_records_lost_total offset 10m
          )
        labels:
          severity: warning
        annotations:
          summary: >-
            The {{ $labels.collector }} collector on {{ or $labels.host $labels.instance }}
            device {{ $labels.device }} is missing records

      # Without these three, silence would look like health.
      - alert: ScopetopCannotRead
        expr: scopetop_runners{sight="none"} > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: scopetop on {{ $labels.instance }} cannot read a runtime process
          description: Run `scopetop report` there as the same user. It names the cause and the fix.

      - alert: ScopetopHostUnreachable
        expr: scopetop_host_up == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: scopetop on {{ $labels.instance }} has lost its link to {{ $labels.host }}

      - alert: ScopetopDown
        expr: up{job="scopetop"} == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: scopetop on {{ $labels.instance }} does not answer
