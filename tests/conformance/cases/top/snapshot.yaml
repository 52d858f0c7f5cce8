apiVersion: v1
items:
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: '2026-02-28T12:00:00Z'
    labels:
      kubernetes.io/hostname: a
    name: a
  status:
    allocatable:
      cpu: '2'
      memory: 8Gi
      pods: '110'
    capacity:
      cpu: '4'
      memory: 16Gi
    conditions:
    - lastHeartbeatTime: '2026-03-01T12:00:00Z'
      lastTransitionTime: '2026-02-28T12:00:00Z'
      status: 'True'
      type: Ready
    nodeInfo:
      kubeletVersion: v1.34.3
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: '2026-02-28T12:00:00Z'
    labels:
      kubernetes.io/hostname: b
    name: b
  status:
    allocatable:
      cpu: 100m
      memory: 8Gi
      pods: '110'
    capacity:
      cpu: '4'
      memory: 16Gi
    conditions:
    - lastHeartbeatTime: '2026-03-01T12:00:00Z'
      lastTransitionTime: '2026-02-28T12:00:00Z'
      status: 'True'
      type: Ready
    nodeInfo:
      kubeletVersion: v1.34.3
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: '2026-02-28T12:00:00Z'
    labels:
      kubernetes.io/hostname: a0
    name: a0
  status:
    allocatable:
      cpu: '4'
      memory: 8Gi
      pods: '110'
    capacity:
      cpu: '4'
      memory: 16Gi
    conditions:
    - lastHeartbeatTime: '2026-03-01T12:00:00Z'
      lastTransitionTime: '2026-02-28T12:00:00Z'
      status: 'True'
      type: Ready
    nodeInfo:
      kubeletVersion: v1.34.3
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    creationTimestamp: '2026-02-28T12:00:00Z'
    name: a
  usage:
    cpu: 5793912n
    memory: 3000000Ki
- apiVersion: metrics.k8s.io/v1beta1
  kind: NodeMetrics
  metadata:
    creationTimestamp: '2026-02-28T12:00:00Z'
    name: b
  usage:
    cpu: 29m
    memory: 1Gi
- apiVersion: metrics.k8s.io/v1beta1
  containers:
  - name: z
    usage:
      cpu: 1500001n
      memory: 1600Ki
  - name: b
    usage:
      cpu: 1200001n
      memory: 2600Ki
  kind: PodMetrics
  metadata:
    creationTimestamp: '2026-02-28T12:00:00Z'
    name: x
    namespace: team-a
  window: 15s
- apiVersion: metrics.k8s.io/v1beta1
  containers:
  - name: c
    usage:
      cpu: '2'
      memory: 1Gi
  kind: PodMetrics
  metadata:
    creationTimestamp: '2026-02-28T12:00:00Z'
    name: y
    namespace: team
  window: 15s
- apiVersion: metrics.k8s.io/v1beta1
  containers:
  - name: c
    usage:
      cpu: '0'
      memory: 2Gi
  - name: d
    usage:
      cpu: 7m
      memory: 1Mi
  kind: PodMetrics
  metadata:
    creationTimestamp: '2026-02-28T12:00:00Z'
    name: w
    namespace: team
  window: 15s
kind: List
metadata:
  resourceVersion: ''
