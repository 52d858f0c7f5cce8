apiVersion: v1
items:
- apiVersion: v1
  data:
    a: Yg==
    c: ZA==
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    name: s
    namespace: default
    resourceVersion: "198"
    uid: d3d04ff7-5bb7-443d-a539-0082a771f39a
  type: Opaque
- apiVersion: v1
  kind: ReplicationController
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    generation: 1
    labels:
      app: a
      app.x: b
    name: rc
    namespace: default
    resourceVersion: "199"
    uid: e5b649d4-a204-4295-ad02-5b30d424c4a5
  spec:
    replicas: 2
    selector:
      app: a
      app.x: b
    template:
      metadata:
        labels:
          app: a
          app.x: b
      spec:
        containers:
        - image: i
          imagePullPolicy: Always
          name: a
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        - image: j
          imagePullPolicy: Always
          name: b
          ports:
          - containerPort: 80
            protocol: TCP
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector:
          app: a
          app.x: b
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    replicas: 0
- apiVersion: v1
  kind: PodTemplate
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    generation: 1
    name: pt
    namespace: default
    resourceVersion: "200"
    uid: 53a63a7f-b8ed-4a6e-a157-259c4fdc6dcd
  template:
    metadata:
      labels:
        app: a
        app.x: b
    spec:
      containers:
      - image: i
        imagePullPolicy: Always
        name: a
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      - image: j
        imagePullPolicy: Always
        name: b
        ports:
        - containerPort: 80
          protocol: TCP
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        app: a
        app.x: b
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    annotations:
      deprecated.daemonset.template.generation: "1"
    creationTimestamp: "2026-12-25T19:51:05Z"
    generation: 1
    name: ds
    namespace: default
    resourceVersion: "201"
    uid: 38eb2307-752c-4683-bae5-0297ef780a6e
  spec:
    revisionHistoryLimit: 10
    selector:
      matchExpressions:
      - key: z
        operator: NotIn
        values:
        - y1
        - b
      - key: c
        operator: DoesNotExist
      matchLabels:
        app: a
        app.x: b
    template:
      metadata:
        labels:
          app: a
          app.x: b
      spec:
        containers:
        - image: i
          imagePullPolicy: Always
          name: a
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        - image: j
          imagePullPolicy: Always
          name: b
          ports:
          - containerPort: 80
            protocol: TCP
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector:
          app: a
          app.x: b
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
    updateStrategy:
      rollingUpdate:
        maxSurge: 0
        maxUnavailable: 1
      type: RollingUpdate
  status:
    currentNumberScheduled: 0
    desiredNumberScheduled: 0
    numberMisscheduled: 0
    numberReady: 0
- apiVersion: apps/v1
  data:
    a: null
    f: 1.2345675e+06
    g: 1e-05
    h: 100000.5
    l:
    - []
    - - 1
      - 2
    - null
  kind: ControllerRevision
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    name: cr
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      controller: true
      kind: DaemonSet
      name: ds
      uid: u
    resourceVersion: "202"
    uid: 1d7ef4d7-d3ad-4dfb-8601-83c6bc293658
  revision: 3
- apiVersion: apps/v1
  data: {}
  kind: ControllerRevision
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    name: cr2
    namespace: default
    resourceVersion: "203"
    uid: 3d7ddaa4-e32c-45a1-89a8-e616ddc8ed82
  revision: 1
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    name: headless
    namespace: default
    resourceVersion: "207"
    uid: 478b91b4-07a3-4115-8171-ccc032ff0387
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    - IPv6
    ipFamilyPolicy: RequireDualStack
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    labels:
      component: apiserver
      provider: kubernetes
    name: kubernetes
    namespace: default
    resourceVersion: "197"
    uid: a0683ced-b8cc-48e7-ab76-87b3f4a8d86d
  spec:
    clusterIP: 127.96.0.1
    clusterIPs:
    - 127.96.0.1
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 443
      protocol: TCP
      targetPort: 36983
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    name: lb
    namespace: default
    resourceVersion: "206"
    uid: a35fd941-98f2-4d88-9550-27b3bdebf436
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 127.96.0.185
    clusterIPs:
    - 127.96.0.185
    externalIPs:
    - 192.0.2.1
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 31971
      port: 53
      protocol: UDP
      targetPort: 53
    selector:
      app: a
      app.x: b
    sessionAffinity: None
    type: LoadBalancer
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Endpoints
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    name: headless
    namespace: default
    resourceVersion: "208"
    uid: 00023754-f0db-4a22-b904-af8568651647
  subsets:
  - addresses:
    - ip: 192.0.2.1
    - ip: 192.0.2.2
    - ip: 192.0.2.3
    - ip: 192.0.2.4
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    generation: 1
    name: i
    namespace: default
    resourceVersion: "209"
    uid: 2d01a7e7-46cc-4857-9781-123f8dcfb288
  spec:
    rules:
    - {}
    - host: a.example
    - host: b.example
    - host: c.example
  status:
    loadBalancer: {}
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    generation: 1
    name: j
    namespace: default
    resourceVersion: "210"
    uid: f8838e39-fda9-4e6d-8751-2a9dc6a61377
  spec:
    rules:
    - {}
    - host: a.example
    - host: b.example
    - host: c.example
    - {}
  status:
    loadBalancer: {}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    name: r
    namespace: default
    resourceVersion: "211"
    uid: 01fdcc45-6ac2-46e6-8388-66d9117cadb0
  rules: null
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    name: rb
    namespace: default
    resourceVersion: "212"
    uid: 490dd9a9-a974-436a-a9cc-cc7bbe9777c6
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: Role
    name: r
  subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: User
    name: u
  - apiGroup: rbac.authorization.k8s.io
    kind: User
    name: a
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: g
  - kind: ServiceAccount
    name: s
    namespace: x
  - kind: ServiceAccount
    name: t
- apiVersion: certificates.k8s.io/v1
  kind: CertificateSigningRequest
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    name: c1
    resourceVersion: "237"
    uid: 6f141113-8922-4351-9851-a5f7699bb910
  spec:
    expirationSeconds: 86400
    groups:
    - system:masters
    - system:authenticated
    request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTE1EOENBUUF3RERFS01BZ0dBMVVFQXd3QmVEQXFNQVVHQXl0bGNBTWhBRmg4aWM3ZWJwYkg3OWVKYTNzWQpIUGp5SFd6K05CeWF0ZXdCOFkyYVlidytvQUF3QlFZREsyVndBMEVBbG1wQk50b2FRUElSaHppRzR5Nld0aVRDClJ2YWZsZDVySnFHM241emNOY01XamtJZnJWL1BGQTI5dngxVmtmTmFsMW5HMVVKZGFLNTRmSFY2L0JwckR3PT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
    signerName: example.com/s
    uid: admin
    usages:
    - client auth
    username: admin
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T19:51:06Z"
      lastUpdateTime: "2026-12-25T19:51:06Z"
      message: This CSR was approved by kubectl certificate approve.
      reason: KubectlApprove
      status: "True"
      type: Approved
- apiVersion: certificates.k8s.io/v1
  kind: CertificateSigningRequest
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    name: c2
    resourceVersion: "214"
    uid: 0146f492-0114-4258-aab7-a29d790d0679
  spec:
    groups:
    - system:masters
    - system:authenticated
    request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTE1EOENBUUF3RERFS01BZ0dBMVVFQXd3QmVEQXFNQVVHQXl0bGNBTWhBRmg4aWM3ZWJwYkg3OWVKYTNzWQpIUGp5SFd6K05CeWF0ZXdCOFkyYVlidytvQUF3QlFZREsyVndBMEVBbG1wQk50b2FRUElSaHppRzR5Nld0aVRDClJ2YWZsZDVySnFHM241emNOY01XamtJZnJWL1BGQTI5dngxVmtmTmFsMW5HMVVKZGFLNTRmSFY2L0JwckR3PT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
    signerName: example.com/s
    uid: admin
    usages:
    - client auth
    username: admin
  status: {}
- apiVersion: networking.k8s.io/v1
  kind: IngressClass
  metadata:
    annotations:
      ingressclass.kubernetes.io/is-default-class: "true"
    creationTimestamp: "2026-12-25T19:51:05Z"
    generation: 1
    name: ic
    resourceVersion: "215"
    uid: 01a38d16-54bc-4fc6-bef4-cc4fc3b65834
  spec:
    controller: example.com/c
    parameters:
      apiGroup: example.com
      kind: P
      name: p
      scope: Cluster
- apiVersion: networking.k8s.io/v1
  kind: IngressClass
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    generation: 1
    name: ic2
    resourceVersion: "216"
    uid: 926353f1-a0d9-4c7d-b080-df57676d900a
  spec:
    controller: example.com/c
- apiVersion: node.k8s.io/v1
  handler: runsc
  kind: RuntimeClass
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    name: gvisor
    resourceVersion: "217"
    uid: 8f59493d-6b6f-40f5-9dd0-90d5d2230882
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata:
    annotations:
      storageclass.kubernetes.io/is-default-class: "true"
    creationTimestamp: "2026-12-25T19:51:05Z"
    name: a
    resourceVersion: "218"
    uid: 35a637d4-d678-49f7-a1c9-1fdc591076fb
  provisioner: example.com/p
  reclaimPolicy: Delete
  volumeBindingMode: Immediate
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata:
    annotations:
      storageclass.beta.kubernetes.io/is-default-class: "true"
    creationTimestamp: "2026-12-25T19:51:05Z"
    name: b
    resourceVersion: "219"
    uid: 6c1e4a7b-3fc2-4b5f-ae31-2967eaf6f36d
  provisioner: example.com/p
  reclaimPolicy: Delete
  volumeBindingMode: Immediate
- apiVersion: storage.k8s.io/v1
  kind: CSIDriver
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    name: d.example.com
    resourceVersion: "220"
    uid: 64fdedb7-84e4-4a88-a67f-262c49881fa2
  spec:
    attachRequired: true
    fsGroupPolicy: ReadWriteOnceWithFSType
    podInfoOnMount: false
    requiresRepublish: false
    seLinuxMount: false
    storageCapacity: false
    tokenRequests:
    - audience: a
    - audience: b
    volumeLifecycleModes:
    - Persistent
    - Ephemeral
- apiVersion: storage.k8s.io/v1
  kind: CSIDriver
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    name: e.example.com
    resourceVersion: "221"
    uid: 77a5e136-2cf0-446e-ad83-98d83a62b21d
  spec:
    attachRequired: false
    fsGroupPolicy: ReadWriteOnceWithFSType
    podInfoOnMount: false
    requiresRepublish: false
    seLinuxMount: false
    storageCapacity: false
    volumeLifecycleModes:
    - Persistent
- apiVersion: storage.k8s.io/v1
  kind: CSINode
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    name: n1
    resourceVersion: "222"
    uid: 56a72b88-698f-4a52-9f39-e8ff4596247c
  spec:
    drivers:
    - name: d.example.com
      nodeID: n1
      topologyKeys: null
- apiVersion: storage.k8s.io/v1
  capacity: 1Gi
  kind: CSIStorageCapacity
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    name: cap
    namespace: default
    resourceVersion: "223"
    uid: c82d9635-1e8b-4cbb-a902-0585aea4011c
  storageClassName: a
- apiVersion: storage.k8s.io/v1
  kind: VolumeAttachment
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    name: va
    resourceVersion: "224"
    uid: d3634da6-33d9-45a3-b732-a84266fa07e3
  spec:
    attacher: d.example.com
    nodeName: n1
    source:
      persistentVolumeName: pv
  status:
    attached: false
- apiVersion: storage.k8s.io/v1
  driverName: d.example.com
  kind: VolumeAttributesClass
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    finalizers:
    - kubernetes.io/vac-protection
    name: gold
    resourceVersion: "225"
    uid: 9d0986fb-9d80-4c83-983c-797a3b40646e
  parameters:
    a: b
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    generation: 1
    name: vap
    resourceVersion: "228"
    uid: bbddb53c-1013-49c0-8ec7-9d4d974d97dd
  spec:
    failurePolicy: Fail
    matchConstraints:
      matchPolicy: Equivalent
      namespaceSelector: {}
      objectSelector: {}
      resourceRules:
      - apiGroups:
        - x
        apiVersions:
        - v1
        operations:
        - CREATE
        resources:
        - ys
        scope: '*'
    paramKind:
      apiVersion: v1
      kind: ConfigMap
    validations:
    - expression: "true"
  status: {}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    generation: 1
    name: b1
    resourceVersion: "231"
    uid: bea6a4ad-ef92-41f8-884d-c3945c7156c9
  spec:
    paramRef:
      name: p
      parameterNotFoundAction: Allow
    policyName: vap
    validationActions:
    - Warn
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata:
    creationTimestamp: "2026-12-25T19:51:05Z"
    generation: 1
    name: b3
    resourceVersion: "232"
    uid: b7815f83-faed-49e0-aa64-2d23d223fb35
  spec:
    policyName: vap
    validationActions:
    - Warn
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata:
    creationTimestamp: "2026-12-25T19:51:06Z"
    generation: 1
    name: gpu
    resourceVersion: "233"
    uid: 9477b901-8c3b-4c43-8061-883df210634a
  spec: {}
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata:
    creationTimestamp: "2026-12-25T19:51:06Z"
    name: claim
    namespace: default
    resourceVersion: "234"
    uid: 3fcc07c0-2705-45cf-9e79-697b9f8b22c5
  spec:
    devices:
      requests:
      - exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: gpu
        name: r
  status: {}
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaimTemplate
  metadata:
    creationTimestamp: "2026-12-25T19:51:06Z"
    name: ct
    namespace: default
    resourceVersion: "235"
    uid: 7014eb70-a0ae-48dc-b235-d563ee14ab4c
  spec:
    metadata: {}
    spec:
      devices:
        requests:
        - exactly:
            allocationMode: ExactCount
            count: 1
            deviceClassName: gpu
          name: r
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata:
    creationTimestamp: "2026-12-25T19:51:06Z"
    generation: 1
    name: sl
    resourceVersion: "236"
    uid: 17a2c0c8-727c-4e3c-8d60-4635964a9a90
  spec:
    devices: null
    driver: d.example.com
    nodeName: n1
    pool:
      generation: 1
      name: p
      resourceSliceCount: 1
- apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: PriorityLevelConfiguration
  metadata:
    annotations:
      apf.kubernetes.io/autoupdate-spec: "true"
    creationTimestamp: "2026-12-25T19:51:04Z"
    generation: 1
    name: catch-all
    resourceVersion: "51"
    uid: 3bda51d1-9ecb-475a-83ca-73475691b27d
  spec:
    limited:
      lendablePercent: 0
      limitResponse:
        type: Reject
      nominalConcurrencyShares: 5
    type: Limited
  status: {}
- apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: PriorityLevelConfiguration
  metadata:
    annotations:
      apf.kubernetes.io/autoupdate-spec: "true"
    creationTimestamp: "2026-12-25T19:51:04Z"
    generation: 1
    name: exempt
    resourceVersion: "53"
    uid: a492524e-3aab-41e0-acc5-595ea74e6f4c
  spec:
    exempt:
      lendablePercent: 0
      nominalConcurrencyShares: 0
    type: Exempt
  status: {}
- apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: PriorityLevelConfiguration
  metadata:
    annotations:
      apf.kubernetes.io/autoupdate-spec: "true"
    creationTimestamp: "2026-12-25T19:51:04Z"
    generation: 1
    name: global-default
    resourceVersion: "36"
    uid: f22bbd2a-f381-4c75-877b-a678a8479688
  spec:
    limited:
      lendablePercent: 50
      limitResponse:
        queuing:
          handSize: 6
          queueLengthLimit: 50
          queues: 128
        type: Queue
      nominalConcurrencyShares: 20
    type: Limited
  status: {}
- apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: PriorityLevelConfiguration
  metadata:
    annotations:
      apf.kubernetes.io/autoupdate-spec: "true"
    creationTimestamp: "2026-12-25T19:51:04Z"
    generation: 1
    name: leader-election
    resourceVersion: "19"
    uid: 0952493a-f406-4d02-9913-e1300d08b44e
  spec:
    limited:
      lendablePercent: 0
      limitResponse:
        queuing:
          handSize: 4
          queueLengthLimit: 50
          queues: 16
        type: Queue
      nominalConcurrencyShares: 10
    type: Limited
  status: {}
- apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: PriorityLevelConfiguration
  metadata:
    annotations:
      apf.kubernetes.io/autoupdate-spec: "true"
    creationTimestamp: "2026-12-25T19:51:04Z"
    generation: 1
    name: node-high
    resourceVersion: "11"
    uid: da27a1ab-74e2-40f9-a741-596c787611c9
  spec:
    limited:
      lendablePercent: 25
      limitResponse:
        queuing:
          handSize: 6
          queueLengthLimit: 50
          queues: 64
        type: Queue
      nominalConcurrencyShares: 40
    type: Limited
  status: {}
- apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: PriorityLevelConfiguration
  metadata:
    annotations:
      apf.kubernetes.io/autoupdate-spec: "true"
    creationTimestamp: "2026-12-25T19:51:04Z"
    generation: 1
    name: system
    resourceVersion: "3"
    uid: 38cca29b-964c-4468-9928-e9c0eb30cabd
  spec:
    limited:
      lendablePercent: 33
      limitResponse:
        queuing:
          handSize: 6
          queueLengthLimit: 50
          queues: 64
        type: Queue
      nominalConcurrencyShares: 30
    type: Limited
  status: {}
- apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: PriorityLevelConfiguration
  metadata:
    annotations:
      apf.kubernetes.io/autoupdate-spec: "true"
    creationTimestamp: "2026-12-25T19:51:04Z"
    generation: 1
    name: workload-high
    resourceVersion: "28"
    uid: b2003742-8d86-480c-b543-b9329cd29c21
  spec:
    limited:
      lendablePercent: 50
      limitResponse:
        queuing:
          handSize: 6
          queueLengthLimit: 50
          queues: 128
        type: Queue
      nominalConcurrencyShares: 40
    type: Limited
  status: {}
- apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: PriorityLevelConfiguration
  metadata:
    annotations:
      apf.kubernetes.io/autoupdate-spec: "true"
    creationTimestamp: "2026-12-25T19:51:04Z"
    generation: 1
    name: workload-low
    resourceVersion: "35"
    uid: ac3ff6b9-3a2b-428b-9178-361ee6e358a1
  spec:
    limited:
      lendablePercent: 90
      limitResponse:
        queuing:
          handSize: 6
          queueLengthLimit: 50
          queues: 128
        type: Queue
      nominalConcurrencyShares: 100
    type: Limited
  status: {}
- apiVersion: networking.k8s.io/v1
  kind: ServiceCIDR
  metadata:
    creationTimestamp: "2026-12-25T19:51:04Z"
    name: kubernetes
    resourceVersion: "18"
    uid: 40d64bbf-f6ba-4137-aa2c-4d74e1afc8c2
  spec:
    cidrs:
    - 127.96.0.0/24
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T19:51:04Z"
      message: Kubernetes default Service CIDR is ready
      reason: ""
      status: "True"
      type: Ready
kind: List
metadata:
  resourceVersion: ""
