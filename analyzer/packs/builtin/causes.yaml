# Every cause code, with its help and its usual advice.
pack: causes
causes:
  - code: access-denied
    help: RBAC or a cloud refuses a known identity an action.
    advice: Grant that identity the action that the message names.
  - code: address-unknown
    help: An address in a workload's spec looks like a misspelled Service, or has a port that the Service lacks.
    advice: Correct the address, or add the Service or the port that it names.
  - code: addresses-exhausted
    help: No pod address is left.
    advice: Free addresses or add a range or subnet, and look for leases that were never released.
  - code: admission-refused
    help: Pod Security, a LimitRange, a policy or a webhook refuses a workload's pods.
    advice: Change the pod template so that it complies, or exempt the workload.
  - code: anti-affinity-conflict
    help: A required pod anti-affinity rules out every node that a pod could otherwise use.
    advice: Make the anti-affinity preferred, run fewer replicas, or add nodes.
  - code: api-removed
    help: A workload or an HPA uses an API version that the server does not serve.
    advice: Upgrade it to a release that uses a served version, or install the CRD.
  - code: application-error
    help: The application in a container exits. The evidence quotes the error from its log.
    advice: Fix the error in its log, or roll back.
  - code: certificate-invalid
    help: A certificate has expired, is not trusted, or is for another name.
    advice: Renew the certificate for the name that clients use, or give the client the authority that signed it.
  - code: claim-missing
    help: A pod names a claim that does not exist.
    advice: Create the claim, or correct claimName.
  - code: command-invalid
    help: 'A container''s command cannot be run: it is not in the image, not executable, or for another architecture.'
    advice: Correct its command, its user, or the image's architecture.
  - code: config-invalid
    help: A component names a setting or a file that it cannot work with.
    advice: Correct the setting that the message names, or roll back.
  - code: config-missing
    help: A Secret, a ConfigMap or a key that a pod needs, in its env or as a volume, does not exist.
    advice: Create it, correct the reference, or mark the reference optional.
  - code: control-plane-unavailable
    help: The API server's clients lost their leases or connections together, or no controller manager runs.
    advice: Check the API server and etcd at that time, their load and their disk.
  - code: credentials-rejected
    help: A server finds no credentials, or refuses them.
    advice: Give it credentials that the server accepts. If they were rotated, change them on both sides.
  - code: dependency-down
    help: Clients cannot connect to a Service that shows no fault itself, such as one for an external server.
    advice: Check that server, and the network and NetworkPolicies between it and its clients.
  - code: device-unavailable
    help: A GPU's plugin or driver fails.
    advice: Check the driver and the device plugin on that node.
  - code: disk-slow
    help: etcd's disk syncs slowly, and its clients time out.
    advice: Give etcd a faster disk of its own.
  - code: dns-misconfigured
    help: A failing pod's dnsPolicy or dnsConfig bypasses the cluster's DNS.
    advice: Remove its dnsPolicy and dnsConfig, or use ClusterFirst (ClusterFirstWithHostNet on the host's network).
  - code: finalizer-stuck
    help: An object was deleted long ago, and a finalizer holds it.
    advice: Bring back the controller that owns the finalizer. Remove the finalizer only as a last resort.
  - code: hook-failed
    help: A container's postStart or preStop hook fails or hangs.
    advice: Correct the hook's command, or remove the hook.
  - code: host-port-conflict
    help: Other pods hold a pod's host port on every node that it can use.
    advice: Run no more replicas than there are nodes for them, add a node, or drop its hostPort.
  - code: hpa-at-maximum
    help: An HPA wants more replicas than its maximum allows.
    advice: Raise maxReplicas if the load is real and the cluster has room; otherwise find what drives the metric.
  - code: hpa-misconfigured
    help: An HPA is off because its target is missing, or because another HPA selects the same pods.
    advice: Correct its target, or make the selectors of the workloads differ.
  - code: hpa-requests-missing
    help: A container lacks the request that an HPA's utilization is computed from.
    advice: Give that container a request, or scale on a ContainerResource metric.
  - code: image-not-found
    help: >-
      An image's name or tag does not exist. A registry that answers "forbidden" without asking for credentials
      probably means the same.
    advice: Correct the image's name or tag, or push the image.
  - code: image-pull-denied
    help: A registry refuses the node's credentials, or asks for some.
    advice: Give it a pull secret that is valid for that registry, and check the repository's name.
  - code: image-unusable
    help: The image exists, or may, and the node cannot use it, for its format, signature, name or pull policy.
    advice: Correct the image's name or its imagePullPolicy, or rebuild it.
  - code: ingress-backend-missing
    help: An Ingress routes to a Service or a port that does not exist.
    advice: Correct the backend's name or port, or create the Service.
  - code: insufficient-resources
    help: No node that a pod can use has room for what it requests.
    advice: Lower its requests, free up capacity on a node, or add a node.
  - code: job-failed
    help: A Job has reached its backoff limit or its deadline, with no later success.
    advice: Fix the error in its log, and run it again.
  - code: job-stuck
    help: A Job's work is done and a sidecar runs on, or one run blocks the next.
    advice: Delete the stuck run, and give the Job an activeDeadlineSeconds.
  - code: liveness-probe-failing
    help: The kubelet kills a container because its liveness or startup probe fails.
    advice: Correct the probe, or add a startup probe if the container starts slowly.
  - code: load-balancer-pending
    help: A Service of type LoadBalancer has no address.
    advice: >-
      Correct what its controller says. If none says anything, install a cloud controller or MetalLB, or use NodePort.
  - code: memory-limit-too-low
    help: A container is killed at its memory limit.
    advice: Raise the container's memory limit, or find the leak.
  - code: metrics-unavailable
    help: An HPA gets no metrics, and the server that should provide them shows no fault.
    advice: Check metrics-server or the adapter behind that metrics API, or install one.
  - code: mount-invalid
    help: A hostPath, a subPath or a mount point cannot be.
    advice: 'Correct the volume''s path or subPath: a file cannot be mounted on a directory, nor a directory on a file.'
  - code: network-plugin-down
    help: The network plugin is absent or not ready.
    advice: Install the network plugin, or read the log of its pod on that node.
  - code: network-policy-blocks
    help: A NetworkPolicy drops a connection that fails, DNS included.
    advice: Add a rule for that connection.
  - code: node-affinity-mismatch
    help: No node matches a pod's required node affinity.
    advice: Correct its node affinity, or label a node.
  - code: node-down
    help: >-
      A node has stopped answering, or is not ready. Nodes that failed within two minutes of each other are one
      incident.
    advice: Check the machine and its kubelet. If it will not come back, delete the node to release its pods.
  - code: node-memory-exhausted
    help: >-
      A node ran out of memory. Kernel events, evictions or metrics point to a pod that uses far more than it
      requests.
    advice: Give it a memory limit and a realistic request, or roll back. Then restart the node if it is down.
  - code: node-pressure
    help: A node is short of memory, disk or process ids, and evicts pods.
    advice: 'Find what fills the node: images, logs, emptyDir volumes, processes or pods without limits.'
  - code: node-provisioning-failed
    help: Pods wait, and the autoscaler says why it adds no node.
    advice: Correct what the autoscaler says, such as a limit, a quota or the instance types.
  - code: node-restarted
    help: A node's containers ended together, with no fault of their own.
    advice: Read the node's journal from before that time, and its provider's events.
  - code: node-selector-mismatch
    help: No node has the labels of a pod's nodeSelector.
    advice: Correct its nodeSelector, or label a node.
  - code: nodes-cordoned
    help: Every node that could otherwise run a pod is cordoned.
    advice: Uncordon a node, or add one.
  - code: permission-denied
    help: A container's user or security context forbids a write, a port or a call.
    advice: Set runAsUser, fsGroup or a capability so that it is allowed, or point it to a path that it may write.
  - code: pod-affinity-unmet
    help: No node that a pod can use satisfies its required pod affinity.
    advice: Start the pods that its pod affinity selects, or correct the affinity.
  - code: provisioning-failed
    help: A claim's provisioner reports that it cannot create the volume.
    advice: Check the provisioner's pods and their logs.
  - code: quota-exceeded
    help: >-
      A ResourceQuota refuses new pods. A refused Service or claim leaves no event, so that is inferred from a full
      quota and a missing object that something needs.
    advice: Raise the quota, or free some of it.
  - code: readiness-gate-unmet
    help: A pod's containers are ready, and a readiness gate keeps it out of service.
    advice: Check the controller that sets the gate. For a load balancer, check its health check and security groups.
  - code: readiness-probe-failing
    help: A container runs, but its readiness probe fails.
    advice: Correct the probe, or find out from the log why the application fails it.
  - code: reconcile-failed
    help: An object's controller says in a condition, a status message or an event why it cannot act.
    advice: Correct what the message names. The controller's log has more.
  - code: registry-rate-limited
    help: A registry is rate-limiting image pulls.
    advice: Authenticate to the registry, or use a mirror.
  - code: registry-unreachable
    help: A node cannot reach an image's registry. Workloads that share the registry are one incident.
    advice: Check the registry's name, its health, and the nodes' DNS, proxy and certificates.
  - code: rollout-stuck
    help: A StatefulSet has a newer template, and a broken pod of the old revision is never replaced.
    advice: Delete that pod.
  - code: runtime-down
    help: A node's kubelet reports that its container runtime does not answer.
    advice: Restart the container runtime on that node, and read its log.
  - code: runtime-error
    help: A node's runtime or image store fails to create or start a container, through no fault of the workload.
    advice: Drain the node, and restart its runtime or replace it.
  - code: sandbox-failed
    help: >-
      A pod's sandbox cannot be created or removed, usually because of a CNI error. If several workloads on a node have
      this, the node is the cause.
    advice: Check the CNI plugin and the container runtime on that node.
  - code: scaled-to-zero
    help: A workload has no replicas while a Service selects it, and no autoscaler or operator idles it.
    advice: Scale it up again, or remove its Service from its clients' configuration.
  - code: scheduler-down
    help: Pods are pending with no PodScheduled condition and no event, so no scheduler is handling them.
    advice: Check the scheduler's pod and its log, or the status of the managed control plane.
  - code: service-account-missing
    help: The service account that a workload's pods name does not exist.
    advice: Create the service account, or correct serviceAccountName.
  - code: service-port-mismatch
    help: A Service's target port or protocol is not one that its pods serve. That is certain only for a named port.
    advice: Set its targetPort and protocol to what the container serves.
  - code: service-selector-mismatch
    help: A Service's selector matches no pod, but almost matches some ready pods.
    advice: Correct its selector, or the pods' labels.
  - code: storage-class-missing
    help: A claim names a StorageClass that does not exist, and no volume has that class.
    advice: Create the StorageClass, or recreate the claim with one that exists.
  - code: storage-limit-exceeded
    help: A pod is evicted because it writes more to its node's disk than its own limit allows.
    advice: Raise its ephemeral-storage limit or its emptyDir's sizeLimit, or write less.
  - code: taint-not-tolerated
    help: Every node that could otherwise run a pod has a taint that it does not tolerate.
    advice: Add a toleration, or remove the taint.
  - code: topology-spread-conflict
    help: Every node that a pod can use would break its topology spread constraint.
    advice: Add nodes in the domains that need them, or relax maxSkew, minDomains or whenUnsatisfiable.
  - code: unexplained
    help: Something is failing, and the snapshot does not show why. The evidence quotes what the cluster recorded.
    advice: Collect its events and its pods' logs, and look again.
  - code: volume-attach-failed
    help: A pod's volume cannot be attached to its node, or mounted.
    advice: Detach the volume from the node that holds it, or check the CSI driver on the pod's node.
  - code: volume-full
    help: No space is left on a volume.
    advice: Grow the volume, or free space on it.
  - code: volume-lost
    help: The PersistentVolume of a bound claim was deleted.
    advice: Recreate the PersistentVolume if its disk still exists. Otherwise recreate the claim, and restore its data.
  - code: volume-mismatch
    help: >-
      A claim has no provisioner, and every existing volume is taken or has the wrong class, size, mode or labels.
    advice: Create a PersistentVolume that matches the claim, or recreate the claim to match one.
  - code: volume-zone-conflict
    help: No node that a pod can use reaches its volume.
    advice: Add a node where the volume is, or move its data.
  - code: webhook-unavailable
    help: The API server cannot call an admission webhook, and its backend shows no fault of its own.
    advice: Bring its backend back, or delete the configuration if its add-on is gone.
