# What Kubernetes' own programs say: the API server, the scheduler and the kubelet.
pack: kubernetes
components:
  - {role: proxy, pattern: kube-proxy, sample: [kube-proxy]}
  - {role: dns, pattern: '(rke2-)?coredns(?!.*autoscaler)|kube-dns(?!-autoscaler)|dns-default', sample: [coredns]}
  - {role: scheduler, pattern: '(openshift-)?kube-scheduler(?!-guard)', sample: [kube-scheduler-cp-1]}
  - {role: metrics, pattern: '(rke2-)?metrics-server', sample: [metrics-server]}
  - {role: storage, pattern: '(.{0,40}-)?(csi|provisioner)\b', sample: [ebs-csi-node, local-path-provisioner]}
  - role: network
    pattern: (.{0,30}-)?(cni|calico-node|cilium(?!-operator|-envoy)|flannel|weave-net|canal|antrea|ovnkube|ovn)\b
    sample: [calico-node, kube-flannel-ds]
  - {role: network, pattern: (kindnet|kube-router|multus|sdn|anetd|netd)\b|aws-node$, sample: [aws-node]}
  - {role: network, pattern: azure-cns|azure-vnet|terway|kube-ovn|whereabouts, sample: [azure-cns]}
  - {role: api-server, pattern: kube-apiserver(?!-guard|-operator), sample: [kube-apiserver-cp-1]}
  - {role: etcd, pattern: etcd-(?!operator|guard|backup|defrag), sample: [etcd-cp-1]}
  - {role: autoscaler, pattern: 'karpenter|(.{0,30}-)?cluster-autoscaler', sample: [karpenter]}
  - {role: device, pattern: '.{0,40}(device-plugin|nvidia-driver|container-toolkit)', sample: [nvidia-device-plugin]}
  - {role: controller, pattern: '.{0,60}(operator|controller|manager|provider)|velero|karpenter', sample: [keda-operator]}
  - {role: controller, pattern: external-secrets|sealed-secrets|argo-rollouts|istiod|crossplane|cert-manager$, sample: [istiod]}
  - role: load-balancer
    pattern: '(.{0,30}-)?(metallb-controller|load-balancer-controller|cloud-controller-manager|kube-vip-cloud)'
    sample: [aws-load-balancer-controller]
signatures:
  # The API server refuses a client, or does not answer it.
  - code: access-denied
    places: [log, status, mount, sandbox, probe]
    pattern: >-
      User \W{1,4}(?P<user>[^"\\]+)\W{1,4} cannot (?P<verb>\w+) resource \W{1,4}(?P<resource>[\w/.-]+)\W{1,4} in API
      group \\*"(?P<group>[\w.-]*)\\*"(.{0,3} in the namespace \W{1,4}(?P<scope>[\w-]+))?.*
    means: may not {verb} {resource} as {user}
    shared: '{user} {verb} {resource}'
    advice: Bind {user} to a role that allows {verb} on {resource}.
    sample: >-
      pods is forbidden: User "system:serviceaccount:shop:web" cannot list resource "pods" in API group "" in the
      namespace "shop"
  - code: api-removed
    places: [log, status]
    pattern:
      - no matches for kind \W{0,3}\w+\W{0,3} in (version|group)|resource mapping not found.*
      - v\d(alpha|beta)\d.{0,200}(could not find the requested resource|\b404\b)
      - (could not find the requested resource|\b404\b).{0,200}v\d(alpha|beta)\d
      - failed to (list|watch) \*?v\d\w*\.\w+.{0,60}could not find the requested resource
    means: uses an API that the server does not serve
    sample: 'failed to list *v1beta1.Ingress: the server could not find the requested resource'
  - code: control-plane-unavailable
    places: [log]
    blames: control-plane
    general: true
    pattern:
      - leader ?election lost|lost (the )?leader|failed to renew lease|error retrieving resource lock|stopped leading
      - 'etcdserver: (request timed out|leader changed|no leader)'
    means: has lost the API server
    sample: 'E0915 server.go:310] "Leaderelection lost"'
  - code: config-invalid
    places: [log]
    pattern: plugin/errors.{0,200}(i/o timeout|connection refused|no route to host|no healthy proxies).*
    means: forwards names to a server that does not answer
    advice: Correct the forward in its Corefile, or the nodes' resolv.conf.
    sample: '[ERROR] plugin/errors: 2 example.com. A: read udp 10.244.0.3:41->10.0.0.2:53: i/o timeout'
  - code: disk-slow
    places: [log]
    pattern: slow fdatasync|leader is overloaded likely from slow disk|sync duration of \S+ expected less
    means: has a disk that syncs slowly
    sample: 'WARN slow fdatasync took=4.1s expected-duration=1s'
  - code: volume-full
    places: [log, status, create]
    pattern: 'database space (quota )?exceeded|alarm:NOSPACE'
    alarm: true
    means: finds etcd's database at its quota
    advice: Compact and defragment etcd, raise --quota-backend-bytes if need be, and disarm the alarm.
    sample: 'etcdserver: mvcc: database space exceeded'
  - code: config-invalid
    places: [status]
    pattern: UnparseableSchedule|InvalidSchedule|UnknownTimeZone|its IngressClass \S+ does not exist
    means: has a setting that its controller cannot work with
    sample: 'UnknownTimeZone: invalid timeZone: "Europe/Atlantis"'

  # An autoscaler adds no node.
  - code: node-provisioning-failed
    places: [scale-up]
    pattern:
      - max node group size reached|max (cluster|total)[\w ,]{1,30} reached|in backoff after failed scale-up
      - not ready for scale-up|exceed(s|ed)? limits|limits (have been )?exceeded|Failed adding \d+ nodes|scale.?up .{0,60}failed
      - (trigger scale-up|predicate).{0,300}(Insufficient \S+|volume node affinity conflict|exceed max volume count)
      - no instance type (satisfied|has|which|met)|no nodepools found|Insufficient\w*Capacity|quota exceeded|out of resources
    means: needs a node that the autoscaler does not add
    sample: "pod didn't trigger scale-up: 1 max node group size reached"
  - code: node-provisioning-failed
    places: [log, status]
    pattern:
      - InsufficientInstanceCapacity|InsufficientCapacityError|VcpuLimitExceeded|MaxSpotInstanceCountExceeded
      - ZONE_RESOURCE_POOL_EXHAUSTED|SkuNotAvailable|ZonalAllocationFailed|UnfulfillableCapacity|Failed to scale up
      - (subnet|securitygroup|ami)Selector did not match|no subnets found|Node not registered with cluster
    means: cannot get a node
    sample: 'creating instance, InsufficientInstanceCapacity: We currently do not have sufficient capacity'

  # A controller cannot create a pod.
  - code: quota-exceeded
    places: [create, status]
    pattern: 'exceeded quota: (?P<name>[\w.-]+), requested: (?P<requested>\S+?),? used'
    object: ResourceQuota
    means: has no room for {requested}, and refuses what asks for it
    sample: 'pods "a" is forbidden: exceeded quota: team, requested: pods=1, used: pods=8, limited: pods=8'
  - code: quota-exceeded
    places: [create]
    pattern: insufficient quota to match these scopes.*
    means: 'cannot create pods: its priority class needs a quota, which its namespace lacks'
    advice: Add a ResourceQuota with that scope to the namespace, or use another priority class.
    sample: 'insufficient quota to match these scopes: [{PriorityClass In [system-node-critical]}]'
  - code: service-account-missing
    places: [create]
    pattern: '(?P<kind>serviceaccount) "(?P<name>[^"]+)" not found'
    missing: true
    means: names service account {name}, which does not exist
    sample: 'pods "a-" is forbidden: error looking up service account shop/web: serviceaccount "web" not found'
  - code: admission-refused
    places: [create]
    pattern: violates PodSecurity "(?P<level>[^"]+)"
    means: "cannot create pods: they are refused by the namespace's PodSecurity level, {level}"
    advice: Set the securityContext fields that the message lists, or relax the namespace's pod-security label.
    sample: 'pods "a" is forbidden: violates PodSecurity "restricted:latest": runAsNonRoot != true'
  - code: admission-refused
    places: [create]
    pattern:
      - (?<=provider )restricted\S* .{0,80}Invalid value.*
      - unable to validate against any security context constraint(?!.*provider restricted\S* .{0,80}Invalid value)
    means: 'cannot create pods: they are refused by every security context constraint'
    sample: 'pods "a-" is forbidden: unable to validate against any security context constraint: [provider anyuid]'
  - code: admission-refused
    places: [create, status]
    pattern: (?P<judge>ValidatingAdmissionPolicy '[^']+'|admission webhook "[^"]+")[^:]{0,200} denied
    means: is refused by the {judge}
    sample: 'admission webhook "validate.kyverno.svc-fail" denied the request: no latest tag'
  - code: admission-refused
    places: [create]
    pattern: usage per (Container|Pod)|limit to request ratio
    means: 'cannot create pods: they are refused by a LimitRange'
    advice: Bring its requests and limits within the LimitRange, or widen that.
    sample: 'pods "a" is forbidden: maximum cpu usage per Container is 1, but limit is 2'
  - code: admission-refused
    places: [create]
    pattern: 'failed quota: (?P<quota>[\w.-]+): must specify'
    means: 'cannot create pods: they are refused by the quota {quota}, for lack of requests or limits'
    shared: '{namespace}/{quota}'
    advice: Give every container the requests and limits that the message lists, or add a LimitRange with defaults.
    sample: 'pods "a" is forbidden: failed quota: team: must specify limits.cpu for: app'
  - code: admission-refused
    places: [create]
    pattern: is (forbidden|invalid)
    general: true
    means: 'cannot create pods: they are refused by the API server'
    sample: 'pods "a-" is forbidden: no PriorityClass with name gold was found'

  # The scheduler's reasons. They are read only where its filters do not give the same answer.
  - {code: node-selector-mismatch, places: [scheduler], means: matches no node,
     pattern: 'Pod.s node affinity|node selector|\[NodeAffinity\]', sample: "didn't match Pod's node affinity/selector"}
  - {code: volume-zone-conflict, places: [scheduler], means: has a volume that no usable node reaches,
     pattern: volume node affinity|PersistentVolume's node affinity|volume zone, sample: volume node affinity conflict}
  - {code: taint-not-tolerated, places: [scheduler], means: does not tolerate a taint,
     pattern: 'taint(?! \{node[.-])', sample: '1 node(s) had untolerated taint {gpu: true}'}
  - {code: nodes-cordoned, places: [scheduler], means: finds its nodes cordoned,
     pattern: were unschedulable, sample: 2 node(s) were unschedulable}
  - {code: node-down, places: [scheduler], means: finds its nodes unwell,
     pattern: 'taint \{node\.kubernetes\.io/(?!unschedulable)', sample: 'taint {node.kubernetes.io/unreachable: }'}
  - {code: insufficient-resources, places: [scheduler], means: finds no room,
     pattern: Insufficient|Too many pods, sample: 3 Insufficient cpu}
  - {code: host-port-conflict, places: [scheduler], means: finds its host port taken,
     pattern: free ports, sample: "1 node(s) didn't have free ports for the requested pod ports"}
  - {code: claim-missing, places: [scheduler], means: waits for a claim,
     pattern: 'persistent volumes to bind|unbound immediate|persistentvolumeclaim "', sample: pod has unbound immediate}
  - {code: anti-affinity-conflict, places: [scheduler], means: is kept off by an anti-affinity,
     pattern: anti-affinity, sample: "3 node(s) didn't match pod anti-affinity rules"}
  - {code: pod-affinity-unmet, places: [scheduler], means: finds no pod to run beside,
     pattern: pod affinity rules, sample: "3 node(s) didn't match pod affinity rules"}
  - {code: topology-spread-conflict, places: [scheduler], means: cannot be spread,
     pattern: topology spread, sample: "2 node(s) didn't match pod topology spread constraints"}

  # The kubelet refuses a pod, or evicts it.
  - code: storage-limit-exceeded
    places: [kubelet]
    pattern: Usage of EmptyDir volume|ephemeral local storage usage|local ephemeral storage limit
    means: writes more to local storage than its limit allows, and is evicted
    sample: 'Evicted: Usage of EmptyDir volume "cache" exceeds the limit "20Mi".'
  - code: node-pressure
    places: [kubelet]
    pattern: The node (was low|had condition)
    blames: node
    general: true
    means: was under pressure earlier, and evicted pods
    sample: 'Evicted: The node was low on resource: ephemeral-storage.'
  - code: insufficient-resources
    places: [kubelet]
    pattern: ^OutOf(?P<resource>[\w./-]+)
    means: is assigned to node {node}, whose kubelet has no room for more {resource}
    sample: "OutOfcpu: Pod was rejected: Node didn't have enough resource: cpu"
  - code: host-port-conflict
    places: [kubelet]
    pattern: ^NodePorts
    means: is assigned to node {node}, where its host port is taken
    sample: 'NodePorts: Pod was rejected: Predicate NodePorts failed'
  - code: admission-refused
    places: [kubelet]
    pattern: ^(SysctlForbidden|AppArmor|PodOSNotSupported)
    means: asks for something that the kubelet of {node} does not allow
    sample: 'SysctlForbidden: Pod was rejected: forbidden sysctl: "net.core.somaxconn" not allowlisted'
  - code: node-selector-mismatch
    places: [kubelet]
    pattern: ^NodeAffinity
    means: is assigned to node {node}, which its nodeSelector or node affinity does not match
    sample: 'NodeAffinity: Pod was rejected: Predicate NodeAffinity failed'
  - code: device-unavailable
    places: [kubelet]
    blames: node
    pattern: ^UnexpectedAdmissionError.*device.*
    means: has no healthy device for the pods that it is given
    sample: 'UnexpectedAdmissionError: Pod was rejected: Allocate failed due to no healthy devices present'
  - code: admission-refused
    places: [kubelet]
    general: true
    pattern: ^(?!Evicted).*Pod was rejected|^(TopologyAffinity|SMTAlignment|UnexpectedAdmission)Error
    means: is refused by the kubelet of {node}
    sample: 'TopologyAffinityError: Resources cannot be allocated with Topology locality'
  - code: network-plugin-down
    places: [node, sandbox]
    blames: node
    pattern: '^(?!.*runtime is down).*(NetworkPluginNotReady|cni (plugin not|config un)initialized|No CNI configuration file)'
    means: has no network plugin that is ready
    shared: nodes
    sample: 'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady'
  - code: runtime-down
    places: [node]
    pattern: runtime is down|PLEG|runtime status|runtime not ready
    means: 'is not ready: its container runtime is down'
    sample: '[container runtime is down, PLEG is not healthy]'

  # The kubelet cannot set a pod up.
  - code: config-missing
    places: [start, mount, status]
    pattern: (?P<kind>secret|configmap)s? \W{1,3}(?P<name>[\w./-]+)\W{1,3} not found
    missing: true
    means: needs the {missing}, which does not exist
    shared: '{namespace} {missing}'
    sample: 'MountVolume.SetUp failed for volume "tls" : secret "web-tls" not found'
  - code: config-missing
    places: [start]
    pattern: find key (?P<key>\S+) in (?P<holder>\w+ \S+)
    means: needs the key {key} of {holder}, which does not exist
    shared: '{key} {holder}'
    sample: couldn't find key password in Secret shop/db
  - code: config-missing
    places: [mount]
    pattern: 'non-existent (?P<holder>\w+) key: (?P<key>\S+)'
    means: needs the {holder} key {key}, which does not exist
    shared: '{namespace} {key}'
    sample: 'configmap references non-existent config key: app.yaml'
  - code: mount-invalid
    places: [mount, start]
    pattern:
      - hostPath type check failed|failed to (prepare|create) subPath|path \S+ does not exist|not a (shared|slave).{0,10} mount
      - (error mounting|\bmount [`"]|open [`"]).*(not a directory|is a directory|read-only file system|no such file).*
      - failed to (mkdir|generate spec).{0,200}(read-only file system|no such file)|missing value for \w+
    means: has a volume that cannot be mounted as it is written
    sample: 'error during container init: error mounting "/var/lib/kubelet/pods/1" to rootfs: not a directory'
  - code: volume-attach-failed
    places: [mount]
    blames: node
    pattern: (mount\.<type> helper program|unknown filesystem type|iscsiadm.{0,40}not found|rpc\.statd is not running).*
    means: lacks a program or a module that its pods' volumes need
    advice: Install the client for that kind of volume on the node.
    sample: 'bad option; for several filesystems (e.g. nfs, cifs) you might need a /sbin/mount.<type> helper program.'
  - code: volume-attach-failed
    places: [mount]
    pattern: Multi-Attach
    means: has a volume that is still attached to another node
    sample: Multi-Attach error for volume "pvc-1" Volume is already used by pod(s) web-1
  - code: volume-attach-failed
    places: [mount]
    pattern: (Attach|Mount|Map)Volume\.|Unable to (attach|mount)
    general: true
    means: has a volume that cannot be attached or mounted
    sample: 'AttachVolume.Attach failed for volume "pvc-1" : rpc error: code = Internal'
  - code: addresses-exhausted
    places: [sandbox, log]
    blames: node
    pattern:
      - failed to assign an IP address|no IP addresses available|range is full|no (available|free|more free) (IP|address)
      - InsufficientFreeAddressesInSubnet|InsufficientCidrBlocks|IP(s| addresses)? (are |is )?exhausted|SubnetIsFull
      - could not allocate IP in range|No IPs available|Assigned 0 out of \d+ requested|not enough IPs|all CIDR ranges are exh
    means: has no address left for new pods
    shared: nodes
    sample: 'plugin type="bridge" failed (add): failed to allocate for range 0: no IP addresses available in range set'
  - code: network-plugin-down
    places: [sandbox]
    blames: node
    pattern:
      - failed to find plugin \S+ in path|subnet\.env|/var/lib/calico/nodename|unable to connect to Cilium
      - '127\.0\.0\.1:50051.{0,40}refused'
    means: has no network plugin that works
    sample: 'failed to setup network for sandbox: failed to find plugin "bridge" in path [/opt/cni/bin]'
  - code: config-invalid
    places: [sandbox]
    pattern: no runtime for \S+ is configured|RuntimeHandler \S+ not supported|failed to find runtime handler
    means: asks for a runtime that node {node} does not have
    advice: Correct its runtimeClassName, or configure that handler on the node.
    sample: 'failed to get sandbox runtime: no runtime for "gvisor" is configured'
  - code: sandbox-failed
    places: [sandbox]
    pattern: plugin type=\W{1,2}(?P<plugin>[\w-]+)\W{1,2} .{0,40}failed \(add\)
    general: true
    means: gets no network from the plugin {plugin}, on node {node}
    shared: '{plugin}'
    sample: 'failed to setup network for sandbox "1": plugin type="calico" failed (add): no configured Calico pools'
  - code: sandbox-failed
    places: [sandbox]
    pattern: error killing pod.*
    general: true
    means: 'is stuck terminating: the runtime on node {node} cannot stop its pod'
    sample: 'error killing pod: failed to "KillPodSandbox" for "8c1f": rpc error: code = DeadlineExceeded'
  - code: sandbox-failed
    places: [sandbox]
    pattern: sandbox|network is not ready
    general: true
    means: gets no pod sandbox on node {node}
    sample: 'Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network'
