apiVersion: v1
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "3"
      kubernetes.io/change-cause: "first\tone"
    creationTimestamp: "2026-12-25T19:46:36Z"
    generation: 3
    name: d
    namespace: default
    resourceVersion: "319"
    uid: 2d065469-1423-4cac-8e53-f0e5fda0843f
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchExpressions:
      - key: z
        operator: DoesNotExist
      - key: app
        operator: In
        values:
        - d
        - b
      matchLabels:
        app: d
    strategy:
      type: Recreate
    template:
      metadata:
        annotations:
          long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
          multi: |
            a
            b
        labels:
          app: d
      spec:
        containers:
        - image: i:1
          imagePullPolicy: IfNotPresent
          name: c
          resources: {}
          securityContext:
            seccompProfile:
              localhostProfile: p
              type: Localhost
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        resources:
          requests:
            cpu: "1"
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext:
          seccompProfile:
            type: RuntimeDefault
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: b
          whenUnsatisfiable: DoNotSchedule
        - maxSkew: 1
          topologyKey: a
          whenUnsatisfiable: DoNotSchedule
        volumes:
        - ephemeral:
            volumeClaimTemplate:
              metadata:
                labels:
                  a: b
                  c: d
              spec:
                accessModes:
                - ReadWriteOnce
                resources:
                  requests:
                    storage: 1Gi
                volumeMode: Filesystem
          name: e
        - csi:
            driver: d
            volumeAttributes:
              a: b
              c: d
          name: s
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T19:46:36Z"
      lastUpdateTime: "2026-12-25T19:46:36Z"
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: "False"
      type: Available
    - lastTransitionTime: "2026-12-25T19:46:36Z"
      lastUpdateTime: "2026-12-25T19:46:42Z"
      message: ReplicaSet "d-68f56866dd" is progressing.
      reason: ReplicaSetUpdated
      status: "True"
      type: Progressing
    observedGeneration: 3
    replicas: 1
    unavailableReplicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    generation: 1
    name: paused
    namespace: default
    resourceVersion: "219"
    uid: 2533714f-850d-4ff2-8525-b6f8efbc2e1d
  spec:
    paused: true
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchExpressions:
      - key: z
        operator: DoesNotExist
      - key: app
        operator: In
        values:
        - p
        - b
      matchLabels:
        app: p
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        annotations:
          long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
          multi: |
            a
            b
        labels:
          app: p
      spec:
        containers:
        - image: i:1
          imagePullPolicy: IfNotPresent
          name: c
          resources: {}
          securityContext:
            seccompProfile:
              localhostProfile: p
              type: Localhost
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        resources:
          requests:
            cpu: "1"
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext:
          seccompProfile:
            type: RuntimeDefault
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: b
          whenUnsatisfiable: DoNotSchedule
        - maxSkew: 1
          topologyKey: a
          whenUnsatisfiable: DoNotSchedule
        volumes:
        - ephemeral:
            volumeClaimTemplate:
              metadata:
                labels:
                  a: b
                  c: d
              spec:
                accessModes:
                - ReadWriteOnce
                resources:
                  requests:
                    storage: 1Gi
                volumeMode: Filesystem
          name: e
        - csi:
            driver: d
            volumeAttributes:
              a: b
              c: d
          name: s
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T19:46:36Z"
      lastUpdateTime: "2026-12-25T19:46:36Z"
      message: Deployment is paused
      reason: DeploymentPaused
      status: Unknown
      type: Progressing
    - lastTransitionTime: "2026-12-25T19:46:36Z"
      lastUpdateTime: "2026-12-25T19:46:36Z"
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: "False"
      type: Available
    observedGeneration: 1
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "1"
      deployment.kubernetes.io/revision: "3"
      deployment.kubernetes.io/revision-history: "1"
      kubernetes.io/change-cause: "first\tone"
    creationTimestamp: "2026-12-25T19:46:36Z"
    generation: 3
    labels:
      app: d
      pod-template-hash: 68f56866dd
    name: d-68f56866dd
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: d
      uid: 2d065469-1423-4cac-8e53-f0e5fda0843f
    resourceVersion: "317"
    uid: 1b16a435-7654-4b52-b273-baeadbb9f594
  spec:
    replicas: 1
    selector:
      matchExpressions:
      - key: z
        operator: DoesNotExist
      - key: app
        operator: In
        values:
        - d
        - b
      matchLabels:
        app: d
        pod-template-hash: 68f56866dd
    template:
      metadata:
        annotations:
          long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
          multi: |
            a
            b
        labels:
          app: d
          pod-template-hash: 68f56866dd
      spec:
        containers:
        - image: i:1
          imagePullPolicy: IfNotPresent
          name: c
          resources: {}
          securityContext:
            seccompProfile:
              localhostProfile: p
              type: Localhost
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        resources:
          requests:
            cpu: "1"
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext:
          seccompProfile:
            type: RuntimeDefault
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: b
          whenUnsatisfiable: DoNotSchedule
        - maxSkew: 1
          topologyKey: a
          whenUnsatisfiable: DoNotSchedule
        volumes:
        - ephemeral:
            volumeClaimTemplate:
              metadata:
                labels:
                  a: b
                  c: d
              spec:
                accessModes:
                - ReadWriteOnce
                resources:
                  requests:
                    storage: 1Gi
                volumeMode: Filesystem
          name: e
        - csi:
            driver: d
            volumeAttributes:
              a: b
              c: d
          name: s
  status:
    fullyLabeledReplicas: 1
    observedGeneration: 3
    replicas: 1
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "1"
      deployment.kubernetes.io/revision: "2"
      kubernetes.io/change-cause: "first\tone"
    creationTimestamp: "2026-12-25T19:46:40Z"
    generation: 2
    labels:
      app: d
      pod-template-hash: 6bbbd9ccc
    name: d-6bbbd9ccc
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: d
      uid: 2d065469-1423-4cac-8e53-f0e5fda0843f
    resourceVersion: "310"
    uid: 54678fce-2249-433a-8c32-7459139eaf6b
  spec:
    replicas: 0
    selector:
      matchExpressions:
      - key: z
        operator: DoesNotExist
      - key: app
        operator: In
        values:
        - d
        - b
      matchLabels:
        app: d
        pod-template-hash: 6bbbd9ccc
    template:
      metadata:
        annotations:
          long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
          multi: |
            a
            b
        labels:
          app: d
          pod-template-hash: 6bbbd9ccc
      spec:
        containers:
        - image: i:2
          imagePullPolicy: IfNotPresent
          name: c
          resources: {}
          securityContext:
            seccompProfile:
              localhostProfile: p
              type: Localhost
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        resources:
          requests:
            cpu: "1"
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext:
          seccompProfile:
            type: RuntimeDefault
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: b
          whenUnsatisfiable: DoNotSchedule
        - maxSkew: 1
          topologyKey: a
          whenUnsatisfiable: DoNotSchedule
        volumes:
        - ephemeral:
            volumeClaimTemplate:
              metadata:
                labels:
                  a: b
                  c: d
              spec:
                accessModes:
                - ReadWriteOnce
                resources:
                  requests:
                    storage: 1Gi
                volumeMode: Filesystem
          name: e
        - csi:
            driver: d
            volumeAttributes:
              a: b
              c: d
          name: s
  status:
    observedGeneration: 2
    replicas: 0
- apiVersion: v1
  kind: ReplicationController
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    generation: 1
    labels:
      app: rc
    name: rc
    namespace: default
    ownerReferences:
    - apiVersion: x/v1
      controller: true
      kind: X
      name: x
      uid: "1"
    resourceVersion: "225"
    uid: 433b6dac-7228-4d0a-8192-243d50b5a702
  spec:
    replicas: 1
    selector:
      app: rc
    template:
      metadata:
        annotations:
          long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
          multi: |
            a
            b
        labels:
          app: rc
      spec:
        containers:
        - image: i:1
          imagePullPolicy: IfNotPresent
          name: c
          resources: {}
          securityContext:
            seccompProfile:
              localhostProfile: p
              type: Localhost
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        resources:
          requests:
            cpu: "1"
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext:
          seccompProfile:
            type: RuntimeDefault
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: b
          whenUnsatisfiable: DoNotSchedule
        - maxSkew: 1
          topologyKey: a
          whenUnsatisfiable: DoNotSchedule
        volumes:
        - ephemeral:
            volumeClaimTemplate:
              metadata:
                labels:
                  a: b
                  c: d
              spec:
                accessModes:
                - ReadWriteOnce
                resources:
                  requests:
                    storage: 1Gi
                volumeMode: Filesystem
          name: e
        - csi:
            driver: d
            volumeAttributes:
              a: b
              c: d
          name: s
  status:
    fullyLabeledReplicas: 1
    observedGeneration: 1
    replicas: 1
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    annotations:
      kubernetes.io/change-cause: "first\tone"
    creationTimestamp: "2026-12-25T19:46:36Z"
    generation: 2
    name: s
    namespace: default
    resourceVersion: "296"
    uid: 23e0aae1-a537-44fc-9d42-038a3cc3af53
  spec:
    persistentVolumeClaimRetentionPolicy:
      whenDeleted: Retain
      whenScaled: Retain
    podManagementPolicy: OrderedReady
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchExpressions:
      - key: z
        operator: DoesNotExist
      - key: app
        operator: In
        values:
        - s
        - b
      matchLabels:
        app: s
    serviceName: ""
    template:
      metadata:
        annotations:
          long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
          multi: |
            a
            b
        labels:
          app: s
      spec:
        containers:
        - image: i:2
          imagePullPolicy: IfNotPresent
          name: c
          resources: {}
          securityContext:
            seccompProfile:
              localhostProfile: p
              type: Localhost
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        resources:
          requests:
            cpu: "1"
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext:
          seccompProfile:
            type: RuntimeDefault
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: b
          whenUnsatisfiable: DoNotSchedule
        - maxSkew: 1
          topologyKey: a
          whenUnsatisfiable: DoNotSchedule
        volumes:
        - ephemeral:
            volumeClaimTemplate:
              metadata:
                labels:
                  a: b
                  c: d
              spec:
                accessModes:
                - ReadWriteOnce
                resources:
                  requests:
                    storage: 1Gi
                volumeMode: Filesystem
          name: e
        - csi:
            driver: d
            volumeAttributes:
              a: b
              c: d
          name: s
    updateStrategy:
      rollingUpdate:
        partition: 0
      type: RollingUpdate
    volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        annotations:
          e: f
          g: hhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhh
        labels:
          a: b
          c: d
        name: v
      spec:
        accessModes:
        - ReadWriteOnce
        - ReadWriteMany
        resources:
          requests:
            storage: 1Gi
        volumeMode: Filesystem
      status:
        phase: Pending
  status:
    availableReplicas: 0
    collisionCount: 0
    currentReplicas: 1
    currentRevision: s-87f8579
    observedGeneration: 2
    replicas: 1
    updateRevision: s-5cc877bd98
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    generation: 1
    name: s2
    namespace: default
    resourceVersion: "242"
    uid: 25ff9b28-69df-449b-9312-fd9398cc55b2
  spec:
    persistentVolumeClaimRetentionPolicy:
      whenDeleted: Retain
      whenScaled: Retain
    podManagementPolicy: OrderedReady
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchExpressions:
      - key: z
        operator: DoesNotExist
      - key: app
        operator: In
        values:
        - s2
        - b
      matchLabels:
        app: s2
    serviceName: ""
    template:
      metadata:
        annotations:
          long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
          multi: |
            a
            b
        labels:
          app: s2
      spec:
        containers:
        - image: i:1
          imagePullPolicy: IfNotPresent
          name: c
          resources: {}
          securityContext:
            seccompProfile:
              localhostProfile: p
              type: Localhost
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        resources:
          requests:
            cpu: "1"
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext:
          seccompProfile:
            type: RuntimeDefault
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: b
          whenUnsatisfiable: DoNotSchedule
        - maxSkew: 1
          topologyKey: a
          whenUnsatisfiable: DoNotSchedule
        volumes:
        - ephemeral:
            volumeClaimTemplate:
              metadata:
                labels:
                  a: b
                  c: d
              spec:
                accessModes:
                - ReadWriteOnce
                resources:
                  requests:
                    storage: 1Gi
                volumeMode: Filesystem
          name: e
        - csi:
            driver: d
            volumeAttributes:
              a: b
              c: d
          name: s
    updateStrategy:
      type: OnDelete
  status:
    availableReplicas: 0
    collisionCount: 0
    currentReplicas: 1
    currentRevision: s2-6f8fcd964c
    observedGeneration: 1
    replicas: 1
    updateRevision: s2-6f8fcd964c
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    annotations:
      deprecated.daemonset.template.generation: "3"
      kubernetes.io/change-cause: "first\tone"
    creationTimestamp: "2026-12-25T19:46:36Z"
    generation: 3
    name: ds
    namespace: default
    resourceVersion: "322"
    uid: 134fa191-20c4-47c0-b588-88aa312f5060
  spec:
    revisionHistoryLimit: 10
    selector:
      matchExpressions:
      - key: z
        operator: DoesNotExist
      - key: app
        operator: In
        values:
        - ds
        - b
      matchLabels:
        app: ds
    template:
      metadata:
        annotations:
          long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
          multi: |
            a
            b
        labels:
          app: ds
      spec:
        containers:
        - image: i:1
          imagePullPolicy: IfNotPresent
          name: c
          resources: {}
          securityContext:
            seccompProfile:
              localhostProfile: p
              type: Localhost
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        resources:
          requests:
            cpu: "1"
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext:
          seccompProfile:
            type: RuntimeDefault
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: b
          whenUnsatisfiable: DoNotSchedule
        - maxSkew: 1
          topologyKey: a
          whenUnsatisfiable: DoNotSchedule
        volumes:
        - ephemeral:
            volumeClaimTemplate:
              metadata:
                labels:
                  a: b
                  c: d
              spec:
                accessModes:
                - ReadWriteOnce
                resources:
                  requests:
                    storage: 1Gi
                volumeMode: Filesystem
          name: e
        - csi:
            driver: d
            volumeAttributes:
              a: b
              c: d
          name: s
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
    observedGeneration: 3
- apiVersion: batch/v1
  kind: Job
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    generation: 1
    labels:
      app: j
      batch.kubernetes.io/controller-uid: f6430e5f-60e9-4b05-a408-ca9104ab6928
      batch.kubernetes.io/job-name: j
      controller-uid: f6430e5f-60e9-4b05-a408-ca9104ab6928
      job-name: j
    name: j
    namespace: default
    resourceVersion: "221"
    uid: f6430e5f-60e9-4b05-a408-ca9104ab6928
  spec:
    backoffLimit: 2147483647
    backoffLimitPerIndex: 1
    completionMode: Indexed
    completions: 2
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: f6430e5f-60e9-4b05-a408-ca9104ab6928
    suspend: true
    template:
      metadata:
        annotations:
          long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
          multi: |
            a
            b
        labels:
          app: j
          batch.kubernetes.io/controller-uid: f6430e5f-60e9-4b05-a408-ca9104ab6928
          batch.kubernetes.io/job-name: j
          controller-uid: f6430e5f-60e9-4b05-a408-ca9104ab6928
          job-name: j
      spec:
        containers:
        - image: i:1
          imagePullPolicy: IfNotPresent
          name: c
          resources: {}
          securityContext:
            seccompProfile:
              localhostProfile: p
              type: Localhost
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        resources:
          requests:
            cpu: "1"
        restartPolicy: Never
        schedulerName: default-scheduler
        securityContext:
          seccompProfile:
            type: RuntimeDefault
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: b
          whenUnsatisfiable: DoNotSchedule
        - maxSkew: 1
          topologyKey: a
          whenUnsatisfiable: DoNotSchedule
        volumes:
        - ephemeral:
            volumeClaimTemplate:
              metadata:
                labels:
                  a: b
                  c: d
              spec:
                accessModes:
                - ReadWriteOnce
                resources:
                  requests:
                    storage: 1Gi
                volumeMode: Filesystem
          name: e
        - csi:
            driver: d
            volumeAttributes:
              a: b
              c: d
          name: s
  status: {}
- apiVersion: batch/v1
  kind: CronJob
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    generation: 1
    name: cj
    namespace: default
    resourceVersion: "223"
    uid: dfafe821-02ab-4e5c-bb1e-0037e32081b8
  spec:
    concurrencyPolicy: Allow
    failedJobsHistoryLimit: 1
    jobTemplate:
      metadata: {}
      spec:
        template:
          metadata:
            annotations:
              long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
              multi: |
                a
                b
            labels:
              app: j
          spec:
            containers:
            - image: i:1
              imagePullPolicy: IfNotPresent
              name: c
              resources: {}
              securityContext:
                seccompProfile:
                  localhostProfile: p
                  type: Localhost
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            resources:
              requests:
                cpu: "1"
            restartPolicy: Never
            schedulerName: default-scheduler
            securityContext:
              seccompProfile:
                type: RuntimeDefault
            terminationGracePeriodSeconds: 30
            topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: b
              whenUnsatisfiable: DoNotSchedule
            - maxSkew: 1
              topologyKey: a
              whenUnsatisfiable: DoNotSchedule
            volumes:
            - ephemeral:
                volumeClaimTemplate:
                  metadata:
                    labels:
                      a: b
                      c: d
                  spec:
                    accessModes:
                    - ReadWriteOnce
                    resources:
                      requests:
                        storage: 1Gi
                    volumeMode: Filesystem
              name: e
            - csi:
                driver: d
                volumeAttributes:
                  a: b
                  c: d
              name: s
    schedule: 0 0 1 1 *
    successfulJobsHistoryLimit: 3
    suspend: true
    timeZone: Etc/UTC
  status: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    name: ext
    namespace: default
    resourceVersion: "227"
    uid: d8a0a24c-8c66-42cb-a242-cb10625a7cc9
  spec:
    externalName: a.example
    sessionAffinity: None
    type: ExternalName
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    name: head
    namespace: default
    resourceVersion: "232"
    uid: 458d0821-7ba6-441f-83f5-0610d2031714
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    selector:
      app: d
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T19:46:34Z"
    labels:
      component: apiserver
      provider: kubernetes
    name: kubernetes
    namespace: default
    resourceVersion: "197"
    uid: 7482b946-3140-47b7-bc9a-201469748c10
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
      targetPort: 60559
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    name: lb
    namespace: default
    resourceVersion: "323"
    uid: e5bbfb18-b83c-42af-b4bb-4cd73ed5c148
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 127.96.0.45
    clusterIPs:
    - 127.96.0.45
    externalTrafficPolicy: Local
    healthCheckNodePort: 30820
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    loadBalancerSourceRanges:
    - 10.0.0.0/8
    - 11.0.0.0/8
    ports:
    - appProtocol: http
      name: a
      nodePort: 32370
      port: 80
      protocol: TCP
      targetPort: 80
    - name: b
      nodePort: 31388
      port: 81
      protocol: TCP
      targetPort: 81
    - name: c
      nodePort: 31102
      port: 82
      protocol: TCP
      targetPort: 82
    sessionAffinity: None
    type: LoadBalancer
  status:
    loadBalancer:
      ingress:
      - ip: 1.2.3.4
        ipMode: VIP
      - hostname: h.example
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.0.0.1
    - 10.1.0.1
    conditions:
      ready: true
  - addresses:
    - 10.0.0.2
    - 10.1.0.2
    conditions:
      ready: true
  - addresses:
    - 10.0.0.3
    - 10.1.0.3
    conditions:
      ready: false
  - addresses:
    - 10.0.0.4
    - 10.1.0.4
    conditions:
      ready: true
  - addresses:
    - 10.0.0.5
    - 10.1.0.5
    conditions:
      ready: true
  - addresses:
    - 10.0.0.6
    - 10.1.0.6
    conditions:
      ready: false
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    generation: 1
    labels:
      kubernetes.io/service-name: lb
    name: lb-0
    namespace: default
    resourceVersion: "246"
    uid: 1a2c5799-b08e-4f1c-869f-568f6ea519b8
  ports:
  - name: a
    port: 8
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.0.1.1
    - 10.1.1.1
    conditions:
      ready: true
  - addresses:
    - 10.0.1.2
    - 10.1.1.2
    conditions:
      ready: true
  - addresses:
    - 10.0.1.3
    - 10.1.1.3
    conditions:
      ready: false
  - addresses:
    - 10.0.1.4
    - 10.1.1.4
    conditions:
      ready: true
  - addresses:
    - 10.0.1.5
    - 10.1.1.5
    conditions:
      ready: true
  - addresses:
    - 10.0.1.6
    - 10.1.1.6
    conditions:
      ready: false
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    generation: 1
    labels:
      kubernetes.io/service-name: lb
    name: lb-1
    namespace: default
    resourceVersion: "247"
    uid: 578ec0b3-5a11-47b1-878b-80666308679a
  ports:
  - name: b
    port: 9
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.0.2.1
    - 10.1.2.1
    conditions:
      ready: true
  - addresses:
    - 10.0.2.2
    - 10.1.2.2
    conditions:
      ready: true
  - addresses:
    - 10.0.2.3
    - 10.1.2.3
    conditions:
      ready: false
  - addresses:
    - 10.0.2.4
    - 10.1.2.4
    conditions:
      ready: true
  - addresses:
    - 10.0.2.5
    - 10.1.2.5
    conditions:
      ready: true
  - addresses:
    - 10.0.2.6
    - 10.1.2.6
    conditions:
      ready: false
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    generation: 1
    labels:
      kubernetes.io/service-name: lb
    name: lb-2
    namespace: default
    resourceVersion: "248"
    uid: ef06ee38-b931-4038-9202-a4e9d25283a6
  ports: null
- apiVersion: v1
  kind: Endpoints
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    name: ep
    namespace: default
    resourceVersion: "249"
    uid: d18c26c8-fae0-428a-8dd8-a6c6f08401c6
  subsets:
  - addresses:
    - ip: 10.0.0.1
    notReadyAddresses:
    - ip: 10.0.0.2
    ports:
    - port: 1
      protocol: TCP
  - addresses:
    - ip: 10.0.0.3
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    annotations:
      a: b
    creationTimestamp: "2026-12-25T19:46:36Z"
    generation: 1
    name: i
    namespace: default
    resourceVersion: "324"
    uid: 7ae2ba4e-7005-4ac1-a141-c42e4fa77d63
  spec:
    rules:
    - host: a.b
      http:
        paths:
        - backend:
            service:
              name: lb
              port:
                number: 80
          path: /
          pathType: Prefix
        - backend:
            service:
              name: lb
              port:
                name: b
          path: /
          pathType: Prefix
        - backend:
            service:
              name: "no"
              port:
                number: 1
          path: /
          pathType: Prefix
        - backend:
            service:
              name: ext
              port:
                number: 1
          path: /
          pathType: Prefix
        - backend:
            resource:
              apiGroup: null
              kind: K
              name: "n"
          path: /
          pathType: Prefix
    - host: z.z
    tls:
    - hosts:
      - a.b
      - c.d
      secretName: s
    - hosts:
      - e.f
  status:
    loadBalancer:
      ingress:
      - ip: 9.2.3.4
      - hostname: h.example
      - ip: 1.1.1.1
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    generation: 1
    name: i2
    namespace: default
    resourceVersion: "251"
    uid: 5fdc567b-0834-4ee0-b260-6d6871a83ac5
  spec:
    defaultBackend:
      service:
        name: lb
        port:
          number: 80
    ingressClassName: x
  status:
    loadBalancer: {}
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    generation: 1
    name: i3
    namespace: default
    resourceVersion: "252"
    uid: 87e04efd-0372-45cd-a938-84d472a3eb26
  spec:
    rules:
    - host: z.z
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    deletionGracePeriodSeconds: 0
    deletionTimestamp: "2026-12-25T19:46:42Z"
    finalizers:
    - kubernetes.io/pvc-protection
    name: c
    namespace: default
    resourceVersion: "325"
    uid: b9dfbe1b-2bca-4095-b5c9-9e1ffc17fb3d
  spec:
    accessModes:
    - ReadWriteOnce
    - ReadWriteMany
    dataSource:
      apiGroup: snapshot.storage.k8s.io
      kind: VolumeSnapshot
      name: x
    dataSourceRef:
      apiGroup: snapshot.storage.k8s.io
      kind: VolumeSnapshot
      name: x
    resources:
      requests:
        storage: 1Gi
    volumeMode: Filesystem
  status:
    phase: Pending
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      e: f
      g: hhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhh
    creationTimestamp: "2026-12-25T19:46:36Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      a: b
      app: s
      c: d
    name: v-s-0
    namespace: default
    resourceVersion: "226"
    uid: 0a62ff09-5c26-471e-9a93-04e8e7512c0c
  spec:
    accessModes:
    - ReadWriteOnce
    - ReadWriteMany
    resources:
      requests:
        storage: 1Gi
    volumeMode: Filesystem
  status:
    phase: Pending
- apiVersion: v1
  kind: PersistentVolume
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    finalizers:
    - kubernetes.io/pv-protection
    name: azuredisk
    resourceVersion: "266"
    uid: df6599ee-0514-42b9-b2bf-832b59beb83f
  spec:
    accessModes:
    - ReadWriteOncePod
    azureDisk:
      cachingMode: ReadWrite
      diskName: d
      diskURI: https://a.example/b
      fsType: ext4
      kind: Shared
      readOnly: false
    capacity:
      storage: 1Gi
    nodeAffinity:
      required:
        nodeSelectorTerms:
        - matchExpressions:
          - key: a
            operator: Exists
          - key: b
            operator: NotIn
            values:
            - x
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - "n"
    persistentVolumeReclaimPolicy: Retain
    volumeMode: Filesystem
  status:
    lastPhaseTransitionTime: "2026-12-25T19:46:36Z"
    phase: Pending
- apiVersion: v1
  kind: PersistentVolume
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    finalizers:
    - kubernetes.io/pv-protection
    name: azurefile
    resourceVersion: "259"
    uid: 0c3916dc-3432-49b3-a763-159eda282e22
  spec:
    accessModes:
    - ReadWriteOncePod
    azureFile:
      secretName: s
      secretNamespace: null
      shareName: h
    capacity:
      storage: 1Gi
    nodeAffinity:
      required:
        nodeSelectorTerms:
        - matchExpressions:
          - key: a
            operator: Exists
          - key: b
            operator: NotIn
            values:
            - x
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - "n"
    persistentVolumeReclaimPolicy: Retain
    volumeMode: Filesystem
  status:
    lastPhaseTransitionTime: "2026-12-25T19:46:36Z"
    phase: Pending
- apiVersion: v1
  kind: PersistentVolume
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    finalizers:
    - kubernetes.io/pv-protection
    name: cephfs
    resourceVersion: "257"
    uid: 4a15a1b3-78c7-4e6b-9de5-7807cab1dbce
  spec:
    accessModes:
    - ReadWriteOncePod
    capacity:
      storage: 1Gi
    cephfs:
      monitors:
      - m
      secretRef:
        name: s
        namespace: "n"
    nodeAffinity:
      required:
        nodeSelectorTerms:
        - matchExpressions:
          - key: a
            operator: Exists
          - key: b
            operator: NotIn
            values:
            - x
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - "n"
    persistentVolumeReclaimPolicy: Retain
    volumeMode: Filesystem
  status:
    lastPhaseTransitionTime: "2026-12-25T19:46:36Z"
    phase: Pending
- apiVersion: v1
  kind: PersistentVolume
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    finalizers:
    - kubernetes.io/pv-protection
    name: cinder
    resourceVersion: "256"
    uid: 3f9d2adc-468d-42bb-af2b-68f61a0b8181
  spec:
    accessModes:
    - ReadWriteOncePod
    capacity:
      storage: 1Gi
    cinder:
      secretRef:
        name: s
        namespace: "n"
      volumeID: v
    nodeAffinity:
      required:
        nodeSelectorTerms:
        - matchExpressions:
          - key: a
            operator: Exists
          - key: b
            operator: NotIn
            values:
            - x
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - "n"
    persistentVolumeReclaimPolicy: Retain
    volumeMode: Filesystem
  status:
    lastPhaseTransitionTime: "2026-12-25T19:46:36Z"
    phase: Pending
- apiVersion: v1
  kind: PersistentVolume
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    finalizers:
    - kubernetes.io/pv-protection
    name: csi
    resourceVersion: "264"
    uid: e813ff37-94ff-4f28-ae34-5b1270262f7c
  spec:
    accessModes:
    - ReadWriteOncePod
    capacity:
      storage: 1Gi
    csi:
      driver: d
      volumeHandle: h
    nodeAffinity:
      required:
        nodeSelectorTerms:
        - matchExpressions:
          - key: a
            operator: Exists
          - key: b
            operator: NotIn
            values:
            - x
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - "n"
    persistentVolumeReclaimPolicy: Retain
    volumeMode: Filesystem
  status:
    lastPhaseTransitionTime: "2026-12-25T19:46:36Z"
    phase: Pending
- apiVersion: v1
  kind: PersistentVolume
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    finalizers:
    - kubernetes.io/pv-protection
    name: fc
    resourceVersion: "265"
    uid: 083fffd3-0f75-405f-bb01-9e92d5f53239
  spec:
    accessModes:
    - ReadWriteOncePod
    capacity:
      storage: 1Gi
    fc:
      wwids:
      - w
    nodeAffinity:
      required:
        nodeSelectorTerms:
        - matchExpressions:
          - key: a
            operator: Exists
          - key: b
            operator: NotIn
            values:
            - x
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - "n"
    persistentVolumeReclaimPolicy: Retain
    volumeMode: Filesystem
  status:
    lastPhaseTransitionTime: "2026-12-25T19:46:36Z"
    phase: Pending
- apiVersion: v1
  kind: PersistentVolume
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    finalizers:
    - kubernetes.io/pv-protection
    name: flexvolume
    resourceVersion: "258"
    uid: 7b7d0ad0-4c7a-46f9-9a7a-d2fe0c72aa54
  spec:
    accessModes:
    - ReadWriteOncePod
    capacity:
      storage: 1Gi
    flexVolume:
      driver: a/b
      secretRef:
        name: s
        namespace: "n"
    nodeAffinity:
      required:
        nodeSelectorTerms:
        - matchExpressions:
          - key: a
            operator: Exists
          - key: b
            operator: NotIn
            values:
            - x
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - "n"
    persistentVolumeReclaimPolicy: Retain
    volumeMode: Filesystem
  status:
    lastPhaseTransitionTime: "2026-12-25T19:46:36Z"
    phase: Pending
- apiVersion: v1
  kind: PersistentVolume
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    finalizers:
    - kubernetes.io/pv-protection
    name: glusterfs
    resourceVersion: "260"
    uid: 380eb9c8-3921-4f15-9f12-524f22626895
  spec:
    accessModes:
    - ReadWriteOncePod
    capacity:
      storage: 1Gi
    glusterfs:
      endpoints: e
      path: p
    nodeAffinity:
      required:
        nodeSelectorTerms:
        - matchExpressions:
          - key: a
            operator: Exists
          - key: b
            operator: NotIn
            values:
            - x
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - "n"
    persistentVolumeReclaimPolicy: Retain
    volumeMode: Filesystem
  status:
    lastPhaseTransitionTime: "2026-12-25T19:46:36Z"
    phase: Pending
- apiVersion: v1
  kind: PersistentVolume
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    finalizers:
    - kubernetes.io/pv-protection
    name: iscsi
    resourceVersion: "254"
    uid: df7cf391-3cd2-48e0-b442-db2d4cdc35a5
  spec:
    accessModes:
    - ReadWriteOncePod
    capacity:
      storage: 1Gi
    iscsi:
      iqn: iqn.2001-04.com.example:s
      iscsiInterface: default
      lun: 0
      secretRef:
        name: s
        namespace: "n"
      targetPortal: 1.1.1.1
    nodeAffinity:
      required:
        nodeSelectorTerms:
        - matchExpressions:
          - key: a
            operator: Exists
          - key: b
            operator: NotIn
            values:
            - x
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - "n"
    persistentVolumeReclaimPolicy: Retain
    volumeMode: Filesystem
  status:
    lastPhaseTransitionTime: "2026-12-25T19:46:36Z"
    phase: Pending
- apiVersion: v1
  kind: PersistentVolume
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    finalizers:
    - kubernetes.io/pv-protection
    name: nfs
    resourceVersion: "263"
    uid: 5c9a3363-24b8-49d0-a7c2-07a4b2903734
  spec:
    accessModes:
    - ReadWriteOncePod
    capacity:
      storage: 1Gi
    nfs:
      path: /p
      server: s
    nodeAffinity:
      required:
        nodeSelectorTerms:
        - matchExpressions:
          - key: a
            operator: Exists
          - key: b
            operator: NotIn
            values:
            - x
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - "n"
    persistentVolumeReclaimPolicy: Retain
    volumeMode: Filesystem
  status:
    lastPhaseTransitionTime: "2026-12-25T19:46:36Z"
    phase: Pending
- apiVersion: v1
  kind: PersistentVolume
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    finalizers:
    - kubernetes.io/pv-protection
    name: rbd
    resourceVersion: "255"
    uid: bf6dfae8-068b-490c-8039-0cfb6002450b
  spec:
    accessModes:
    - ReadWriteOncePod
    capacity:
      storage: 1Gi
    nodeAffinity:
      required:
        nodeSelectorTerms:
        - matchExpressions:
          - key: a
            operator: Exists
          - key: b
            operator: NotIn
            values:
            - x
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - "n"
    persistentVolumeReclaimPolicy: Retain
    rbd:
      image: i
      keyring: /etc/ceph/keyring
      monitors:
      - m
      pool: rbd
      secretRef:
        name: s
        namespace: "n"
      user: admin
    volumeMode: Filesystem
  status:
    lastPhaseTransitionTime: "2026-12-25T19:46:36Z"
    phase: Pending
- apiVersion: v1
  kind: PersistentVolume
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    finalizers:
    - kubernetes.io/pv-protection
    name: scaleio
    resourceVersion: "261"
    uid: 4dda0e03-6d02-4dd3-8676-a244545ae425
  spec:
    accessModes:
    - ReadWriteOncePod
    capacity:
      storage: 1Gi
    nodeAffinity:
      required:
        nodeSelectorTerms:
        - matchExpressions:
          - key: a
            operator: Exists
          - key: b
            operator: NotIn
            values:
            - x
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - "n"
    persistentVolumeReclaimPolicy: Retain
    scaleIO:
      fsType: xfs
      gateway: g
      secretRef:
        name: s
        namespace: "n"
      storageMode: ThinProvisioned
      system: s
      volumeName: v
    volumeMode: Filesystem
  status:
    lastPhaseTransitionTime: "2026-12-25T19:46:36Z"
    phase: Pending
- apiVersion: v1
  kind: PersistentVolume
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    finalizers:
    - kubernetes.io/pv-protection
    name: storageos
    resourceVersion: "262"
    uid: 97d7ba90-a68b-4288-b750-0d320ac5f0a6
  spec:
    accessModes:
    - ReadWriteOncePod
    capacity:
      storage: 1Gi
    nodeAffinity:
      required:
        nodeSelectorTerms:
        - matchExpressions:
          - key: a
            operator: Exists
          - key: b
            operator: NotIn
            values:
            - x
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - "n"
    persistentVolumeReclaimPolicy: Retain
    storageos:
      volumeName: v
    volumeMode: Filesystem
  status:
    lastPhaseTransitionTime: "2026-12-25T19:46:36Z"
    phase: Pending
- allowVolumeExpansion: true
  allowedTopologies:
  - matchLabelExpressions:
    - key: z
      values:
      - a
      - b
    - key: "y"
      values:
      - c
  apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata:
    annotations:
      storageclass.kubernetes.io/is-default-class: "true"
    creationTimestamp: "2026-12-25T19:46:36Z"
    name: sc
    resourceVersion: "267"
    uid: d38a5ae7-d80e-4e8d-a7ef-8e4b07c19724
  mountOptions:
  - a
  - b
  provisioner: p
  reclaimPolicy: Delete
  volumeBindingMode: Immediate
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    creationTimestamp: "2026-12-25T19:46:35Z"
    name: default
    namespace: default
    resourceVersion: "198"
    uid: 1134036f-0a57-4b81-a594-7d2078526f9e
- apiVersion: v1
  imagePullSecrets:
  - name: sec
  - name: gone
  kind: ServiceAccount
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    name: sa
    namespace: default
    resourceVersion: "268"
    uid: d541d8ac-cf55-4e90-ba02-7df418ec151d
  secrets:
  - name: sec
  - name: gone
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    creationTimestamp: "2026-12-25T19:46:35Z"
    name: default
    namespace: kube-node-lease
    resourceVersion: "199"
    uid: 276f154a-7295-42d9-bbd9-379db7812ada
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    creationTimestamp: "2026-12-25T19:46:35Z"
    name: default
    namespace: kube-public
    resourceVersion: "200"
    uid: 8cba0eeb-c38d-4977-a7ae-893d90148f87
- apiVersion: v1
  data:
    a: Yg==
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    name: sec
    namespace: default
    resourceVersion: "269"
    uid: 6ecf7006-18cb-4977-a313-66e7d56ef110
  type: Opaque
- apiVersion: v1
  binaryData:
    b: YQ==
    c: ""
  data:
    a: "x\ty\r\n\e%s"
    e: ""
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    name: cm
    namespace: default
    resourceVersion: "270"
    uid: 49a8cb7a-728c-4e77-992b-e8b24aac926d
- apiVersion: v1
  kind: LimitRange
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    name: lr
    namespace: default
    resourceVersion: "271"
    uid: 1e2b490d-babd-4554-b929-5c6d7ad5b494
  spec:
    limits:
    - max:
        storage: 10Gi
      type: PersistentVolumeClaim
- apiVersion: v1
  kind: ResourceQuota
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    name: q
    namespace: default
    resourceVersion: "274"
    uid: 668ae584-71ba-4c8e-b7a7-6a4ce660fd8f
  spec:
    hard:
      pods: 1k
    scopes:
    - Terminating
    - NotBestEffort
  status:
    hard:
      pods: 1k
    used:
      pods: "0"
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    generation: 1
    name: b
    namespace: default
    resourceVersion: "273"
    uid: f0bc9dd8-0e29-4a1e-80d8-d105a528ea81
  spec:
    minAvailable: 10%
    selector:
      matchExpressions:
      - key: z
        operator: DoesNotExist
      - key: app
        operator: In
        values:
        - d
        - b
      matchLabels:
        app: d
  status:
    currentHealthy: 0
    desiredHealthy: 0
    disruptionsAllowed: 0
    expectedPods: 0
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    name: l
    namespace: default
    resourceVersion: "275"
    uid: 90ef8e0b-ca20-48c8-845b-e3c341b57289
  spec:
    holderIdentity: x
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
      multi: |
        a
        b
    creationTimestamp: "2026-12-25T19:46:42Z"
    generateName: d-68f56866dd-
    generation: 1
    labels:
      app: d
      pod-template-hash: 68f56866dd
    name: d-68f56866dd-ps2dj
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: d-68f56866dd
      uid: 1b16a435-7654-4b52-b273-baeadbb9f594
    resourceVersion: "312"
    uid: 4770a685-8a71-4d73-ae40-1311bff8456e
  spec:
    containers:
    - image: i:1
      imagePullPolicy: IfNotPresent
      name: c
      resources: {}
      securityContext:
        seccompProfile:
          localhostProfile: p
          type: Localhost
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-pfkst
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    resources:
      requests:
        cpu: "1"
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext:
      seccompProfile:
        type: RuntimeDefault
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: b
      whenUnsatisfiable: DoNotSchedule
    - maxSkew: 1
      topologyKey: a
      whenUnsatisfiable: DoNotSchedule
    volumes:
    - ephemeral:
        volumeClaimTemplate:
          metadata:
            labels:
              a: b
              c: d
          spec:
            accessModes:
            - ReadWriteOnce
            resources:
              requests:
                storage: 1Gi
            volumeMode: Filesystem
      name: e
    - csi:
        driver: d
        volumeAttributes:
          a: b
          c: d
      name: s
    - name: kube-api-access-pfkst
      projected:
        defaultMode: 420
        sources:
        - serviceAccountToken:
            expirationSeconds: 3607
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
              path: namespace
  status:
    phase: Pending
    qosClass: Burstable
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
      multi: |
        a
        b
    creationTimestamp: "2026-12-25T19:46:36Z"
    generateName: rc-
    generation: 1
    labels:
      app: rc
    name: rc-n4tgz
    namespace: default
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicationController
      name: rc
      uid: 433b6dac-7228-4d0a-8192-243d50b5a702
    resourceVersion: "209"
    uid: 0e889048-8d4e-41f9-93f5-bf796f96e56e
  spec:
    containers:
    - image: i:1
      imagePullPolicy: IfNotPresent
      name: c
      resources: {}
      securityContext:
        seccompProfile:
          localhostProfile: p
          type: Localhost
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-vg2z8
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    resources:
      requests:
        cpu: "1"
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext:
      seccompProfile:
        type: RuntimeDefault
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: b
      whenUnsatisfiable: DoNotSchedule
    - maxSkew: 1
      topologyKey: a
      whenUnsatisfiable: DoNotSchedule
    volumes:
    - ephemeral:
        volumeClaimTemplate:
          metadata:
            labels:
              a: b
              c: d
          spec:
            accessModes:
            - ReadWriteOnce
            resources:
              requests:
                storage: 1Gi
            volumeMode: Filesystem
      name: e
    - csi:
        driver: d
        volumeAttributes:
          a: b
          c: d
      name: s
    - name: kube-api-access-vg2z8
      projected:
        defaultMode: 420
        sources:
        - serviceAccountToken:
            expirationSeconds: 3607
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
              path: namespace
  status:
    phase: Pending
    qosClass: Burstable
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
      multi: |
        a
        b
    creationTimestamp: "2026-12-25T19:46:36Z"
    generateName: s-
    generation: 1
    labels:
      app: s
      apps.kubernetes.io/pod-index: "0"
      controller-revision-hash: s-87f8579
      statefulset.kubernetes.io/pod-name: s-0
    name: s-0
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: s
      uid: 23e0aae1-a537-44fc-9d42-038a3cc3af53
    resourceVersion: "231"
    uid: 30619887-859b-4e28-9ca1-9197bca73b12
  spec:
    containers:
    - image: i:1
      imagePullPolicy: IfNotPresent
      name: c
      resources: {}
      securityContext:
        seccompProfile:
          localhostProfile: p
          type: Localhost
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-h9sl4
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    hostname: s-0
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    resources:
      requests:
        cpu: "1"
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext:
      seccompProfile:
        type: RuntimeDefault
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: b
      whenUnsatisfiable: DoNotSchedule
    - maxSkew: 1
      topologyKey: a
      whenUnsatisfiable: DoNotSchedule
    volumes:
    - name: v
      persistentVolumeClaim:
        claimName: v-s-0
    - ephemeral:
        volumeClaimTemplate:
          metadata:
            labels:
              a: b
              c: d
          spec:
            accessModes:
            - ReadWriteOnce
            resources:
              requests:
                storage: 1Gi
            volumeMode: Filesystem
      name: e
    - csi:
        driver: d
        volumeAttributes:
          a: b
          c: d
      name: s
    - name: kube-api-access-h9sl4
      projected:
        defaultMode: 420
        sources:
        - serviceAccountToken:
            expirationSeconds: 3607
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
              path: namespace
  status:
    phase: Pending
    qosClass: Burstable
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
      multi: |
        a
        b
    creationTimestamp: "2026-12-25T19:46:36Z"
    generateName: s2-
    generation: 1
    labels:
      app: s2
      apps.kubernetes.io/pod-index: "0"
      controller-revision-hash: s2-6f8fcd964c
      statefulset.kubernetes.io/pod-name: s2-0
    name: s2-0
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: s2
      uid: 25ff9b28-69df-449b-9312-fd9398cc55b2
    resourceVersion: "228"
    uid: 6e89988a-4c91-4606-897d-7e19c89a58c0
  spec:
    containers:
    - image: i:1
      imagePullPolicy: IfNotPresent
      name: c
      resources: {}
      securityContext:
        seccompProfile:
          localhostProfile: p
          type: Localhost
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-jf4b6
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    hostname: s2-0
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    resources:
      requests:
        cpu: "1"
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext:
      seccompProfile:
        type: RuntimeDefault
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: b
      whenUnsatisfiable: DoNotSchedule
    - maxSkew: 1
      topologyKey: a
      whenUnsatisfiable: DoNotSchedule
    volumes:
    - ephemeral:
        volumeClaimTemplate:
          metadata:
            labels:
              a: b
              c: d
          spec:
            accessModes:
            - ReadWriteOnce
            resources:
              requests:
                storage: 1Gi
            volumeMode: Filesystem
      name: e
    - csi:
        driver: d
        volumeAttributes:
          a: b
          c: d
      name: s
    - name: kube-api-access-jf4b6
      projected:
        defaultMode: 420
        sources:
        - serviceAccountToken:
            expirationSeconds: 3607
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
              path: namespace
  status:
    phase: Pending
    qosClass: Burstable
- apiVersion: apps/v1
  data:
    spec:
      template:
        $patch: replace
        metadata:
          annotations:
            long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
            multi: |
              a
              b
          labels:
            app: ds
        spec:
          containers:
          - image: i:1
            imagePullPolicy: IfNotPresent
            name: c
            resources: {}
            securityContext:
              seccompProfile:
                localhostProfile: p
                type: Localhost
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          resources:
            requests:
              cpu: "1"
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext:
            seccompProfile:
              type: RuntimeDefault
          terminationGracePeriodSeconds: 30
          topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: b
            whenUnsatisfiable: DoNotSchedule
          - maxSkew: 1
            topologyKey: a
            whenUnsatisfiable: DoNotSchedule
          volumes:
          - ephemeral:
              volumeClaimTemplate:
                metadata:
                  labels:
                    a: b
                    c: d
                spec:
                  accessModes:
                  - ReadWriteOnce
                  resources:
                    requests:
                      storage: 1Gi
                  volumeMode: Filesystem
            name: e
          - csi:
              driver: d
              volumeAttributes:
                a: b
                c: d
            name: s
  kind: ControllerRevision
  metadata:
    annotations:
      deprecated.daemonset.template.generation: "1"
      kubernetes.io/change-cause: "first\tone"
    creationTimestamp: "2026-12-25T19:46:36Z"
    labels:
      app: ds
      controller-revision-hash: 6bdf56698f
    name: ds-6bdf56698f
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: ds
      uid: 134fa191-20c4-47c0-b588-88aa312f5060
    resourceVersion: "321"
    uid: 3f9d547b-c606-4b2f-9376-ba35259ab276
  revision: 3
- apiVersion: apps/v1
  data:
    spec:
      template:
        $patch: replace
        metadata:
          annotations:
            long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
            multi: |
              a
              b
          labels:
            app: ds
        spec:
          containers:
          - image: i:2
            imagePullPolicy: IfNotPresent
            name: c
            resources: {}
            securityContext:
              seccompProfile:
                localhostProfile: p
                type: Localhost
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          resources:
            requests:
              cpu: "1"
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext:
            seccompProfile:
              type: RuntimeDefault
          terminationGracePeriodSeconds: 30
          topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: b
            whenUnsatisfiable: DoNotSchedule
          - maxSkew: 1
            topologyKey: a
            whenUnsatisfiable: DoNotSchedule
          volumes:
          - ephemeral:
              volumeClaimTemplate:
                metadata:
                  labels:
                    a: b
                    c: d
                spec:
                  accessModes:
                  - ReadWriteOnce
                  resources:
                    requests:
                      storage: 1Gi
                  volumeMode: Filesystem
            name: e
          - csi:
              driver: d
              volumeAttributes:
                a: b
                c: d
            name: s
  kind: ControllerRevision
  metadata:
    annotations:
      deprecated.daemonset.template.generation: "2"
      kubernetes.io/change-cause: "first\tone"
    creationTimestamp: "2026-12-25T19:46:40Z"
    labels:
      app: ds
      controller-revision-hash: 6d5b8b7584
    name: ds-6d5b8b7584
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: ds
      uid: 134fa191-20c4-47c0-b588-88aa312f5060
    resourceVersion: "298"
    uid: 4fd9668f-65fb-41e9-b806-2b956720d27f
  revision: 2
- apiVersion: apps/v1
  data:
    spec:
      template:
        $patch: replace
        metadata:
          annotations:
            long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
            multi: |
              a
              b
          labels:
            app: s
        spec:
          containers:
          - image: i:2
            imagePullPolicy: IfNotPresent
            name: c
            resources: {}
            securityContext:
              seccompProfile:
                localhostProfile: p
                type: Localhost
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          resources:
            requests:
              cpu: "1"
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext:
            seccompProfile:
              type: RuntimeDefault
          terminationGracePeriodSeconds: 30
          topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: b
            whenUnsatisfiable: DoNotSchedule
          - maxSkew: 1
            topologyKey: a
            whenUnsatisfiable: DoNotSchedule
          volumes:
          - ephemeral:
              volumeClaimTemplate:
                metadata:
                  labels:
                    a: b
                    c: d
                spec:
                  accessModes:
                  - ReadWriteOnce
                  resources:
                    requests:
                      storage: 1Gi
                  volumeMode: Filesystem
            name: e
          - csi:
              driver: d
              volumeAttributes:
                a: b
                c: d
            name: s
  kind: ControllerRevision
  metadata:
    annotations:
      kubernetes.io/change-cause: "first\tone"
    creationTimestamp: "2026-12-25T19:46:40Z"
    labels:
      app: s
      controller.kubernetes.io/hash: 5cc877bd98
    name: s-5cc877bd98
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: s
      uid: 23e0aae1-a537-44fc-9d42-038a3cc3af53
    resourceVersion: "295"
    uid: 25234ac0-4986-4bf3-82c4-b85aa1807969
  revision: 2
- apiVersion: apps/v1
  data:
    spec:
      template:
        $patch: replace
        metadata:
          annotations:
            long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
            multi: |
              a
              b
          labels:
            app: s
        spec:
          containers:
          - image: i:1
            imagePullPolicy: IfNotPresent
            name: c
            resources: {}
            securityContext:
              seccompProfile:
                localhostProfile: p
                type: Localhost
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          resources:
            requests:
              cpu: "1"
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext:
            seccompProfile:
              type: RuntimeDefault
          terminationGracePeriodSeconds: 30
          topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: b
            whenUnsatisfiable: DoNotSchedule
          - maxSkew: 1
            topologyKey: a
            whenUnsatisfiable: DoNotSchedule
          volumes:
          - ephemeral:
              volumeClaimTemplate:
                metadata:
                  labels:
                    a: b
                    c: d
                spec:
                  accessModes:
                  - ReadWriteOnce
                  resources:
                    requests:
                      storage: 1Gi
                  volumeMode: Filesystem
            name: e
          - csi:
              driver: d
              volumeAttributes:
                a: b
                c: d
            name: s
  kind: ControllerRevision
  metadata:
    annotations:
      kubernetes.io/change-cause: "first\tone"
    creationTimestamp: "2026-12-25T19:46:36Z"
    labels:
      app: s
      controller.kubernetes.io/hash: 87f8579
    name: s-87f8579
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: s
      uid: 23e0aae1-a537-44fc-9d42-038a3cc3af53
    resourceVersion: "217"
    uid: 69ce5bf5-c2ff-4dc2-b659-b6ed610309ea
  revision: 1
- apiVersion: apps/v1
  data:
    spec:
      template:
        $patch: replace
        metadata:
          annotations:
            long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
            multi: |
              a
              b
          labels:
            app: s2
        spec:
          containers:
          - image: i:1
            imagePullPolicy: IfNotPresent
            name: c
            resources: {}
            securityContext:
              seccompProfile:
                localhostProfile: p
                type: Localhost
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          resources:
            requests:
              cpu: "1"
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext:
            seccompProfile:
              type: RuntimeDefault
          terminationGracePeriodSeconds: 30
          topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: b
            whenUnsatisfiable: DoNotSchedule
          - maxSkew: 1
            topologyKey: a
            whenUnsatisfiable: DoNotSchedule
          volumes:
          - ephemeral:
              volumeClaimTemplate:
                metadata:
                  labels:
                    a: b
                    c: d
                spec:
                  accessModes:
                  - ReadWriteOnce
                  resources:
                    requests:
                      storage: 1Gi
                  volumeMode: Filesystem
            name: e
          - csi:
              driver: d
              volumeAttributes:
                a: b
                c: d
            name: s
  kind: ControllerRevision
  metadata:
    creationTimestamp: "2026-12-25T19:46:36Z"
    labels:
      app: s2
      controller.kubernetes.io/hash: 6f8fcd964c
    name: s2-6f8fcd964c
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: s2
      uid: 25ff9b28-69df-449b-9312-fd9398cc55b2
    resourceVersion: "222"
    uid: 0caf19ec-be03-4071-948e-b1e071f330d2
  revision: 1
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T19:46:33Z"
    labels:
      kubernetes.io/metadata.name: default
    name: default
    resourceVersion: "24"
    uid: 2af297fc-fe1f-466b-8a4a-be60b0d435c3
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T19:46:33Z"
    labels:
      kubernetes.io/metadata.name: kube-node-lease
    name: kube-node-lease
    resourceVersion: "28"
    uid: 9b740379-3a66-4b0c-a96e-e264ee4253cf
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T19:46:33Z"
    labels:
      kubernetes.io/metadata.name: kube-public
    name: kube-public
    resourceVersion: "8"
    uid: a56bc7bd-e0de-4a7b-b283-21f40c93580f
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T19:46:33Z"
    labels:
      kubernetes.io/metadata.name: kube-system
    name: kube-system
    resourceVersion: "3"
    uid: 7c6a3e58-d322-4bce-b3fb-68c7ed657d44
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
kind: List
metadata:
  resourceVersion: ""
