# The rules that report health's symptoms, causes before their effects. An id is a value of `Failure`.
- id: node-not-ready
  severity: error
  help: |-
    A node's Ready condition is False or Unknown.

    Its pods may not be running, whatever their status says, so `pod-not-ready` leaves them to this finding. A node
    that joined within the last five minutes may still be starting, and is not reported.
  advice: Check the machine and its kubelet. If it will not come back, delete the node to release its pods.
  command: kubesnap describe node {name}
  needs: [Node]
  size: {key: pods, noun: pods}
- id: node-pressure
  severity: error
  help: |-
    A node is short of memory, disk or process ids, or has no network.

    Under pressure the kubelet evicts pods and the scheduler keeps new ones away.
  advice: 'Find what fills the node: pods that use far more than they request, images, logs or processes.'
  command: kubesnap describe node {name}
  needs: [Node]
- id: pod-oom-killed
  severity: warning
  help: |-
    A container was recently OOM-killed.

    A failed attempt of a Job that went on to succeed is left out.
  advice: Raise the container's memory limit, or find the leak.
  command: kubesnap describe pod {name} -n {namespace}
  needs: [Pod]
  needs_status: true
  thresholds: [oom_window_seconds]
- id: pod-crash-looping
  severity: error
  help: |-
    A container keeps crashing.

    It is in CrashLoopBackOff, has just ended with an error as it did before, or was caught between two crashes: not
    ready, with many restarts, the last of them recent. Init containers count too.
  advice: Read its previous log (logs --previous), and check what changed in the workload.
  command: kubesnap why pod {name} -n {namespace}
  needs: [Pod]
  needs_status: true
  thresholds: [restarts, restart_window_seconds]
- id: pod-restarting
  severity: warning
  help: |-
    A container runs now, but keeps restarting.

    It has many restarts, or a probe has killed it twice, and its last run was short and ended within the hour. Half
    as many restarts do if it is not ready and has only just crashed.
  advice: >-
    Read its previous log (logs --previous). If a probe kills it, check the probe's port, timeout and delay.
  command: kubesnap why pod {name} -n {namespace}
  needs: [Pod]
  needs_status: true
  thresholds: [restarts]
- id: pod-image-pull-failing
  severity: error
  help: A container's image cannot be pulled.
  advice: Check the image's name and tag, the pull secret, and that the node reaches the registry.
  command: kubesnap why pod {name} -n {namespace}
  needs: [Pod]
  needs_status: true
- id: pod-config-error
  severity: error
  help: A container cannot be created or started from its configuration.
  advice: Create the Secret, ConfigMap or key that it names, or correct its command or security context.
  command: kubesnap why pod {name} -n {namespace}
  needs: [Pod]
  needs_status: true
- id: pod-unschedulable
  severity: error
  help: |-
    A pod is pending because it fits on no node.

    Either the scheduler's filters refuse every node of the snapshot, or the cluster recorded that they did. A gated
    pod waits on purpose, and is left out.
  advice: Add or free up capacity, or relax its requests and scheduling constraints.
  command: kubesnap why pod {name} -n {namespace}
  needs: [Pod]
  needs_status: true
- id: pod-not-scheduled
  severity: error
  help: A pod has been pending for over a minute, and no scheduler has tried to schedule it.
  advice: Check that the scheduler in its schedulerName is running and holds its lease.
  command: kubesnap why pod {name} -n {namespace}
  needs: [Pod]
- id: pod-rejected
  severity: warning
  help: |-
    Kubelets refused to admit three or more pods of a workload.

    Its controller makes a new pod for each, so they pile up even while other replicas are ready.
  advice: Find out why the kubelet rejects these pods, then delete the failed pods.
  command: kubesnap describe pod {name} -n {namespace}
  needs: [Pod]
  needs_status: true
- id: pod-evicted
  severity: warning
  help: The kubelet evicted a pod because its node ran low on a resource.
  advice: Set its requests to what it really uses, and delete the evicted pod once you have inspected it.
  command: kubesnap describe pod {name} -n {namespace}
  needs: [Pod]
  needs_status: true
- id: pod-failed
  severity: warning
  help: |-
    A pod has failed, and no pod of its workload is ready in its place.

    Evicted pods have a rule of their own. A Job's attempts may fail, and a pod without a controller may have been a
    one-off, so those are reported as info; a Job that went on to succeed is left out.
  advice: Find out why it failed, then delete it.
  command: kubesnap why pod {name} -n {namespace}
  needs: [Pod]
  needs_status: true
- id: pod-not-ready
  severity: warning
  help: |-
    A scheduled pod has not been ready for a while, or its events already show that it will not be.

    Pods whose cause has a rule of its own, and pods on a node that is not ready, are left to those rules.
  advice: Check its readiness probe, its volumes and its events.
  command: kubesnap why pod {name} -n {namespace}
  needs: [Pod]
  needs_status: true
  thresholds: [not_ready_seconds]
- id: pod-stuck-terminating
  severity: warning
  help: A deleted pod is still there long after its grace period.
  advice: Check its node and its finalizers. Force-delete it only when you are sure that it has stopped.
  command: kubesnap describe pod {name} -n {namespace}
  needs: [Pod]
  thresholds: [terminating_seconds]
- id: workload-without-pods
  severity: error
  help: |-
    A workload cannot create its pods, or wants replicas and has none.

    The pod rules cannot catch this, since the pods do not exist. It is a warning if some replicas are left.
  advice: 'Fix what blocks its pods: a quota, a webhook, a policy or a missing service account.'
  command: kubesnap timeline --object {kind}/{name} -n {namespace}
  needs_any: [Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController, Job, CronJob]
  size: {key: missing, noun: missing pods}
- id: workload-unavailable
  severity: error
  help: |-
    A workload has fewer ready replicas than it wants.

    While some are ready it is a warning. Replicas that are still starting, as in a rollout, are not reported.
  advice: Check its pods that are not ready.
  command: kubesnap timeline --object {kind}/{name} -n {namespace}
  needs_any: [Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController, Job, CronJob]
  thresholds: [not_ready_seconds]
  size: {key: missing, noun: missing replicas}
- id: workload-rollout-stalled
  severity: warning
  help: A Deployment's rollout has passed its progress deadline.
  advice: Fix what keeps its new pods from becoming ready, or roll back.
  command: kubesnap timeline --object {kind}/{name} -n {namespace}
  needs: [Deployment]
- id: job-failed
  severity: warning
  help: |-
    A Job, or the last run of a CronJob, has failed.

    A standalone Job that failed more than a week ago is reported as info.
  advice: Read the log of its last pod, and run it again once the error is fixed.
  command: kubesnap timeline --object {kind}/{name} -n {namespace}
  needs_any: [Job, CronJob]
- id: cronjob-not-running
  severity: warning
  help: A CronJob's controller recorded that it misses its runs, and has started none since.
  advice: Correct its schedule, end the Job that blocks it, or set startingDeadlineSeconds.
  command: kubesnap timeline --object {kind}/{name} -n {namespace}
  needs: [CronJob, Event]
- id: job-stuck
  severity: warning
  help: |-
    A Job does not end.

    Its main container has completed and a sidecar runs on, or it has run far longer than its CronJob's earlier runs and
    keeps the next from starting.
  advice: Stop the run. Make a sidecar a native one, and give the Job an activeDeadlineSeconds.
  command: kubesnap describe {kind} {name} -n {namespace}
  needs_any: [Job, CronJob]
- id: service-load-balancer-pending
  severity: warning
  help: A Service of type LoadBalancer has had no address for some time.
  advice: Read its events, and check that a cloud controller or MetalLB runs.
  command: kubesnap describe {kind} {name} -n {namespace}
  needs: [Service]
  thresholds: [not_ready_seconds]
- id: certificate-expired
  severity: error
  help: A certificate has expired that an Ingress, a pod or a webhook uses.
  advice: Renew it, and restart what reads it only at its start.
  command: kubesnap get {kind} {name} -n {namespace} -o yaml
- id: service-without-endpoints
  severity: warning
  help: |-
    A Service has no ready pod to send traffic to.

    It is not reported while its pods are starting, or if an autoscaler or operator has scaled its workload to zero. A
    Service whose selector comes close to no pod is taken for a leftover and reported as info. So is one that nothing
    refers to and whose workload has long been at zero.
  advice: Fix the pods that it selects, or its selector.
  command: kubesnap get {kind} {name} -n {namespace} -o yaml
  needs: [Service]
  thresholds: [not_ready_seconds]
- id: service-port-mismatch
  severity: warning
  help: |-
    A Service's targetPort or protocol does not match its pods.

    Containers need not declare their ports. So a port number is reported only if the pods declare another port that
    the Service was clearly meant for, and no probe, argument or env var mentions the targetPort.
  advice: Set its targetPort and protocol to what the container serves.
  command: kubesnap get {kind} {name} -n {namespace} -o yaml
  needs: [Service, Pod]
- id: workload-address-unknown
  severity: warning
  help: |-
    An address in a workload's env or args looks like a misspelled Service, or has a port that the Service lacks.
  advice: Correct the address, or add the Service or the port that it names.
  command: kubesnap get {kind} {name} -n {namespace} -o yaml
  needs: [Service]
  needs_settings: true
- id: ingress-backend-missing
  severity: warning
  help: An Ingress routes to a Service or a port that does not exist.
  advice: Correct the backend's name or port, or create the Service.
  command: kubesnap get {kind} {name} -n {namespace} -o yaml
  needs: [Ingress, Service]
  size: {key: routes, noun: routes}
- id: apiservice-unavailable
  severity: error
  help: An aggregated API, such as metrics.k8s.io, is not available.
  advice: Fix the pods behind its Service, or delete it if its add-on is gone.
  command: kubesnap get {kind} {name} -n {namespace} -o yaml
  needs: [APIService]
- id: webhook-unavailable
  severity: error
  help: |-
    An admission webhook has no backend.

    The API server then refuses every request that the webhook matches. If its failurePolicy is Ignore, requests pass
    unchecked, and it is a warning.
  advice: Fix the pods behind its Service, or delete the configuration if its add-on is gone.
  command: kubesnap get {kind} {name} -n {namespace} -o yaml
  needs: [Service]
  needs_any: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration]
- id: claim-not-bound
  severity: warning
  help: |-
    A PersistentVolumeClaim is Pending or Lost.

    A lost claim is an error. One that waits for its first pod, or was created within the last minute, is not
    reported.
  advice: Check its StorageClass and provisioner, or create a PersistentVolume that matches it.
  command: kubesnap get {kind} {name} -n {namespace} -o yaml
  needs: [PersistentVolumeClaim]
- id: quota-full
  severity: warning
  help: A namespace has used up a quota, so the next object that counts against it is refused.
  advice: Raise the quota, or free some of it before the next rollout needs room.
  command: kubesnap get {kind} {name} -n {namespace} -o yaml
  needs: [ResourceQuota]
- id: object-stuck-terminating
  severity: warning
  help: A deleted object is still there, because a finalizer holds it. Pods have a rule of their own.
  advice: Bring back the controller that owns the finalizer. Remove the finalizer only as a last resort.
  command: kubesnap get {kind} {name} -n {namespace} -o yaml
  thresholds: [terminating_seconds]
- id: object-not-ready
  severity: warning
  help: |-
    The status of a custom resource, or of another kind with no rule of its own, reports a failure.

    A pack decides if it knows the kind. Otherwise its conditions do, at any depth, then its phase, then a warning
    that keeps coming. An object that is paused, or still being set up, is not reported. Events that are pasted
    without their object count too.
  advice: Read its conditions, and the log of the operator that owns it.
  command: kubesnap get {kind} {name} -n {namespace} -o yaml
  thresholds: [not_ready_seconds]
- id: hpa-target-missing
  severity: error
  help: |-
    An autoscaler's target does not exist.

    Either the controller reports it, or the target's kind was collected and the target is missing. If the kind was
    not collected, the target's pods count as proof that it exists.
  advice: Correct its scaleTargetRef, or delete the HPA.
  command: kubesnap why hpa {name} -n {namespace}
  needs: [HorizontalPodAutoscaler]
- id: hpa-not-scaling
  severity: error
  help: |-
    An autoscaler's conditions say that it is not scaling.

    A missing target, a duplicate HPA and a failing metric have their own rules; this one covers every other reason. A
    target that was scaled to zero is reported as info, or not at all if KEDA or another owner manages the scaling.
  advice: Fix the error in the controller's message. Until then the replica count does not change.
  command: kubesnap why hpa {name} -n {namespace}
  needs: [HorizontalPodAutoscaler]
- id: hpa-target-without-requests
  severity: error
  help: |-
    An autoscaler targets utilization of a resource that its pods do not request.

    One container without the request is enough to fail the metric, even in a finished pod of another workload that
    the target's selector selects.
  advice: Give every container that request, sidecars too, or use a ContainerResource or AverageValue metric.
  command: kubesnap why hpa {name} -n {namespace}
  needs: [HorizontalPodAutoscaler]
- id: hpa-metrics-unavailable
  severity: error
  help: |-
    An autoscaler cannot read a metric.

    If every metric fails, it does not scale at all. If only some fail, it scales up but never down, which is a
    warning.
  advice: Check metrics-server or the metrics adapter, and the metric's name and selector.
  command: kubesnap why hpa {name} -n {namespace}
  needs: [HorizontalPodAutoscaler]
  size: {key: unread, noun: unread metrics}
- id: hpa-at-max-replicas
  severity: warning
  help: |-
    An autoscaler wants more replicas than maxReplicas allows.

    Running at the maximum is fine; needing more is the problem. The ScalingLimited condition decides; without it,
    kubesnap redoes the controller's calculation. An HPA whose minReplicas equals its maxReplicas is not reported, nor
    is one that has stopped scaling, since its conditions are stale.
  advice: Raise maxReplicas if the load is real and the cluster has room; otherwise find what drives the metric.
  command: kubesnap why hpa {name} -n {namespace}
  needs: [HorizontalPodAutoscaler]
  size: {key: wanted, noun: wanted replicas, slack: 0.2}
