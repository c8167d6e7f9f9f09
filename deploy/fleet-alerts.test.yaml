# Run with: promtool test rules deploy/fleet-alerts.test.yaml
rule_files: [lull/files/fleet-alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'lull_placement_stalled_seconds{job="lull", pod="a", placement="stuck"}', values: 0+60x70}
      - {series: 'lull_placement_stalled_seconds{job="lull", pod="b", placement="stuck"}', values: 0+60x70}
      - {series: 'lull_placement_stalled_seconds{job="lull", placement="slow"}', values: 0+60x12 0+60x12 0+60x12}
      - {series: 'lull_placement_rollout_phase{job="lull", placement="bad", phase="Failed"}', values: 1x70}
      - {series: 'lull_placement_rollout_phase{job="lull", placement="gated", phase="AwaitingApproval"}', values: 1x70}
      - {series: 'lull_placement_rollout_phase{job="lull", placement="emptied", phase="Held"}', values: 1x70}
      - {series: 'lull_placement_rollout_phase{job="lull", placement="fine", phase="Complete"}', values: 1x70}
      - {series: 'lull_placement_members{job="lull", placement="edited", state="drifted"}', values: 1x70}
      - {series: 'lull_placement_members{job="lull", placement="fine", state="drifted"}', values: 0x70}
      - {series: 'lull_placement_members{job="lull", placement="fine", state="ready"}', values: 3x70}
      - {series: 'lull_member_ready{job="lull", member="north"}', values: 0x70}
      - {series: 'lull_member_ready{job="lull", member="east"}', values: 1 0 0 1x67}
    alert_rule_test:
      - {alertname: LullRolloutStuck, eval_time: 19m, exp_alerts: []}
      - alertname: LullRolloutStuck
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: warning, placement: stuck}
            exp_annotations: {summary: "The rollout of stuck has reached no further member for 20 minutes."}
      - {alertname: LullRolloutFailed, eval_time: 0m, exp_alerts: []}
      - alertname: LullRolloutFailed
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, placement: bad}
            exp_annotations: {summary: "The rollout of bad has failed."}
      - {alertname: LullApprovalPending, eval_time: 59m, exp_alerts: []}
      - alertname: LullApprovalPending
        eval_time: 61m
        exp_alerts:
          - exp_labels: {severity: info, placement: gated}
            exp_annotations: {summary: "The rollout of gated has waited an hour for an approval."}
      - {alertname: LullChangeHeld, eval_time: 4m, exp_alerts: []}
      - alertname: LullChangeHeld
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, placement: emptied}
            exp_annotations: {summary: "A change to emptied looks like an accident, and is held."}
      - {alertname: LullDrift, eval_time: 14m, exp_alerts: []}
      - alertname: LullDrift
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, placement: edited}
            exp_annotations: {summary: "Objects of edited have been changed on a member, and are left so."}
      - {alertname: LullMemberUnreachable, eval_time: 4m, exp_alerts: []}
      - alertname: LullMemberUnreachable
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, member: north}
            exp_annotations: {summary: "The member north is not ready."}
