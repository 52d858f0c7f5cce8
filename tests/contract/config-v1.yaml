version: 1
thresholds:
  requests_percent: 85
  memory_limits_percent: 120
  pods_percent: 95
  usage_percent: 95
  lease_seconds: 60
  heartbeat_seconds: 900
  version_skew_minors: 2
  restarts: 3
  restart_window_seconds: 600
  oom_window_seconds: 3600
  not_ready_seconds: 600
  terminating_seconds: 600
  resize_seconds: 600
  memory_limit_usage_percent: 95
  imbalance_points: 60
severities:
  hpa-at-max-replicas: error
  pod-without-requests: off
ignore:
  - rule: pod-stuck-*
    namespace: shop
    name: "*"
    selector: app
    reason: Lost nodes are cleaned up by the operator.
