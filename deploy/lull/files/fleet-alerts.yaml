# A Prometheus rules file, which the chart also renders. Every replica exports these series.
groups:
  - name: lull-fleet
    rules:
      - alert: LullRolloutStuck
        expr: max by (namespace, placement) (lull_placement_stalled_seconds{job="lull"}) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The rollout of {{ $labels.placement }} has reached no further member for 20 minutes."
      - alert: LullRolloutFailed
        expr: max by (namespace, placement) (lull_placement_rollout_phase{job="lull", phase="Failed"}) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The rollout of {{ $labels.placement }} has failed."
      - alert: LullApprovalPending
        expr: max by (namespace, placement) (lull_placement_rollout_phase{job="lull", phase="AwaitingApproval"}) == 1
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "The rollout of {{ $labels.placement }} has waited an hour for an approval."
      - alert: LullChangeHeld
        expr: max by (namespace, placement) (lull_placement_rollout_phase{job="lull", phase="Held"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A change to {{ $labels.placement }} looks like an accident, and is held."
      - alert: LullDrift
        expr: max by (namespace, placement) (lull_placement_members{job="lull", state="drifted"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Objects of {{ $labels.placement }} have been changed on a member, and are left so."
      - alert: LullMemberUnreachable
        expr: max by (namespace, member) (lull_member_ready{job="lull"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The member {{ $labels.member }} is not ready."
