# What a redacted copy keeps of each kind. A field that is not listed is removed, and so is the body of a kind that
# is not.
#
# A key in capitals is a shape, and lists the fields that have it: a leaf of shapes.py, or one of `shapes` below.
# Any other key names fields, and says what is kept inside them. LIKE takes over another shape's fields. [KEY, VALUE]
# is a mapping whose keys are the user's. A list has the shape of its items.
shapes:
  LABELS: [KEY, NAME]
  RESOURCES: [KEY, PLAIN]
  REQUIREMENT: {KEY: key, PLAIN: operator, NAME: values}
  SELECTOR: {LABELS: matchLabels, REQUIREMENT: matchExpressions}
  NODE_TERM: {REQUIREMENT: matchExpressions matchFields}
  NODE_SELECTOR: {NODE_TERM: nodeSelectorTerms}
  TAINT: {KEY: key, NAME: value, PLAIN: effect operator timeAdded tolerationSeconds}
  REFERENCE:
    NAME: name namespace apiGroup apiVersion fieldPath
    PLAIN: kind resourceVersion controller blockOwnerDeletion
    UID: uid
  CONDITION:
    REASON: type reason
    PLAIN: status observedGeneration lastTransitionTime lastHeartbeatTime lastProbeTime lastUpdateTime
    MESSAGE: message
  TOTALS: {RESOURCES: requests limits, PLAIN: pods}
  ANNOTATIONS:
    PLAIN: deployment.kubernetes.io/revision kubectl.kubernetes.io/restartedAt pv.kubernetes.io/bind-completed
      storageclass.kubernetes.io/is-default-class ingressclass.kubernetes.io/is-default-class
      cluster-autoscaler.kubernetes.io/safe-to-evict cluster-autoscaler.kubernetes.io/scale-down-disabled
      karpenter.sh/do-not-disrupt karpenter.sh/do-not-evict karpenter.sh/do-not-consolidate kubesnap.local/pasted
    JSON of TOTALS: kubesnap.local/totals
    NAME: cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes kubectl.kubernetes.io/default-container
      volume.kubernetes.io/selected-node volume.beta.kubernetes.io/storage-class
      volume.kubernetes.io/storage-provisioner
    UID: kubernetes.io/config.mirror
  METADATA:
    NAME: name generateName namespace finalizers
    PLAIN: resourceVersion generation creationTimestamp deletionTimestamp deletionGracePeriodSeconds
    NOISE: managedFields selfLink
    UID: uid
    LABELS: labels
    ANNOTATIONS: annotations
    REFERENCE: ownerReferences
  CLAIM_SPEC:
    NAME: volumeName storageClassName
    PLAIN: accessModes volumeMode
    REFERENCE: dataSource dataSourceRef
    SELECTOR: selector
    resources: {RESOURCES: requests limits}
  CLAIM_TEMPLATE: {METADATA: metadata, CLAIM_SPEC: spec}
  SIZES: {RESOURCES: requests limits, claims: {NAME: name request}}
  KEY_REFERENCE: {NAME: name key, PLAIN: optional}
  DOWNWARD:
    fieldRef: {PLAIN: apiVersion, NAME: fieldPath}
    resourceFieldRef: {NAME: containerName, KEY: resource, PLAIN: divisor}
  HANDLER:
    exec: {SETTING: command}
    httpGet:
      URL_PATH: path
      PORT: port
      NAME: host
      PLAIN: scheme
    tcpSocket: {PORT: port, NAME: host}
    grpc: {PLAIN: port}
    sleep: {PLAIN: seconds}
  PROBE:
    LIKE: HANDLER
    PLAIN: initialDelaySeconds periodSeconds timeoutSeconds successThreshold failureThreshold
      terminationGracePeriodSeconds
  SECURITY:
    PLAIN: runAsUser runAsGroup runAsNonRoot fsGroup privileged readOnlyRootFilesystem allowPrivilegeEscalation
    capabilities: {PLAIN: add drop}
    seccompProfile: {PLAIN: type}
  CONTAINER:
    NAME: name
    IMAGE: image
    PLAIN: imagePullPolicy restartPolicy terminationMessagePolicy
    SETTING: command args
    PROBE: livenessProbe readinessProbe startupProbe
    SIZES: resources
    SECURITY: securityContext
    NOISE: terminationMessagePath
    env:
      NAME: name
      SETTING: value
      valueFrom:
        KEY_REFERENCE: configMapKeyRef secretKeyRef
        fieldRef: {PLAIN: apiVersion, NAME: fieldPath}
        resourceFieldRef: {NAME: containerName, KEY: resource, PLAIN: divisor}
    envFrom: {KEY_REFERENCE: configMapRef secretRef, NAME: prefix}
    ports: {PORT: name, NAME: hostIP, PLAIN: containerPort hostPort protocol}
    resizePolicy: {PLAIN: resourceName restartPolicy}
    restartPolicyRules: {PLAIN: action, exitCodes: {PLAIN: operator values}}
    lifecycle: {HANDLER: postStart preStop}
    volumeMounts: {NAME: name mountPath subPath, PLAIN: readOnly mountPropagation}
  FILES:
    NAME: name secretName
    PLAIN: optional defaultMode
    items:
      NAME: key path
      PLAIN: mode
      fieldRef: {PLAIN: apiVersion, NAME: fieldPath}
      resourceFieldRef: {NAME: containerName, KEY: resource, PLAIN: divisor}
  POD_VOLUME:
    FILES: configMap secret downwardAPI
    NAME: name
    projected:
      PLAIN: defaultMode
      sources: {FILES: configMap secret downwardAPI, serviceAccountToken: {NAME: path, PLAIN: expirationSeconds}}
    persistentVolumeClaim: {NAME: claimName, PLAIN: readOnly}
    ephemeral: {CLAIM_TEMPLATE: volumeClaimTemplate}
    emptyDir: {PLAIN: medium sizeLimit}
    hostPath: {NAME: path, PLAIN: type}
    csi: {NAME: driver, PLAIN: readOnly fsType}
    nfs: {NAME: server path, PLAIN: readOnly}
  POD_TERM:
    SELECTOR: labelSelector namespaceSelector
    KEY: topologyKey matchLabelKeys mismatchLabelKeys
    NAME: namespaces
  POD_AFFINITY:
    POD_TERM: requiredDuringSchedulingIgnoredDuringExecution
    preferredDuringSchedulingIgnoredDuringExecution: {PLAIN: weight, POD_TERM: podAffinityTerm}
  POD_SPEC:
    CONTAINER: containers initContainers ephemeralContainers
    NAME: nodeName hostname subdomain schedulerName serviceAccount serviceAccountName priorityClassName
      runtimeClassName
    PLAIN: priority preemptionPolicy restartPolicy dnsPolicy hostNetwork hostPID hostIPC hostUsers enableServiceLinks
      activeDeadlineSeconds terminationGracePeriodSeconds automountServiceAccountToken shareProcessNamespace
    LABELS: nodeSelector
    TAINT: tolerations
    RESOURCES: overhead
    SIZES: resources
    SECURITY: securityContext
    POD_VOLUME: volumes
    imagePullSecrets schedulingGates workloadRef: {NAME: name}
    affinity:
      POD_AFFINITY: podAffinity podAntiAffinity
      nodeAffinity:
        NODE_SELECTOR: requiredDuringSchedulingIgnoredDuringExecution
        preferredDuringSchedulingIgnoredDuringExecution: {PLAIN: weight, NODE_TERM: preference}
    topologySpreadConstraints:
      LIKE: POD_TERM
      PLAIN: maxSkew minDomains whenUnsatisfiable nodeAffinityPolicy nodeTaintsPolicy
    resourceClaims: {NAME: name resourceClaimName resourceClaimTemplateName}
    readinessGates: {REASON: conditionType}
    schedulingGroup: {NAME: podGroupName}
    dnsConfig: {NAME: nameservers searches}
    os: {PLAIN: name}
  STATE:
    running: {PLAIN: startedAt}
    waiting: {REASON: reason, MESSAGE: message}
    # Its message is removed before it gets here, unless it is the runtime's.
    terminated:
      PLAIN: exitCode signal startedAt finishedAt
      REASON: reason
      MESSAGE: message
      NOISE: containerID
  CONTAINER_STATUS:
    NAME: name
    IMAGE: image
    PLAIN: ready started restartCount
    STATE: state lastState
    NOISE: containerID imageID volumeMounts user
    SIZES: resources
    RESOURCES: allocatedResources
  CLAIMED: {KEY: name, PLAIN: quantity perPod perContainer}
  POD_STATUS:
    PLAIN: phase startTime qosClass resize observedGeneration
    NAME: podIP hostIP nominatedNodeName
    CONTAINER_STATUS: containerStatuses initContainerStatuses ephemeralContainerStatuses
    REASON: reason
    MESSAGE: message
    CONDITION: conditions
    SIZES: resources
    RESOURCES: allocatedResources
    podIPs hostIPs: {NAME: ip}
    nodeAllocatableResourceClaimStatuses:
      NAME: resourceClaimName containers
      CLAIMED: mapping overhead
      RESOURCES: resources
    extendedResourceClaimStatus: {requestMappings: {KEY: resourceName}}
  TEMPLATE: {METADATA: metadata, POD_SPEC: spec}
  ANY_KIND:
    NAME: apiVersion
    PLAIN: kind
    METADATA: metadata
    status: {CONDITION: conditions}
  STRATEGY: {PLAIN: type, rollingUpdate: {PLAIN: maxSurge maxUnavailable partition}}
  WORKLOAD_SPEC:
    PLAIN: replicas paused minReadySeconds progressDeadlineSeconds revisionHistoryLimit podManagementPolicy suspend
      parallelism completions completionMode backoffLimit backoffLimitPerIndex activeDeadlineSeconds
      ttlSecondsAfterFinished
    STRATEGY: strategy updateStrategy
    SELECTOR: selector
    TEMPLATE: template
    NAME: serviceName
    CLAIM_TEMPLATE: volumeClaimTemplates
    ordinals: {PLAIN: start}
  WORKLOAD_STATUS:
    CONDITION: conditions
    NAME: currentRevision updateRevision
    PLAIN: observedGeneration replicas readyReplicas availableReplicas unavailableReplicas updatedReplicas
      currentReplicas fullyLabeledReplicas terminatingReplicas currentNumberScheduled desiredNumberScheduled
      updatedNumberScheduled numberReady numberAvailable numberUnavailable numberMisscheduled active ready succeeded
      failed startTime completionTime
  WORKLOAD: {WORKLOAD_SPEC: spec, WORKLOAD_STATUS: status}
  AMOUNT: {LIKE: REFERENCE, PLAIN: type value averageValue averageUtilization}
  METRIC_SOURCE:
    NAME: container metricName
    AMOUNT: target current describedObject
    SELECTOR: selector metricSelector
    PLAIN: targetValue targetAverageValue targetAverageUtilization currentValue currentAverageValue
      currentAverageUtilization averageValue
    KEY: name
    metric: {NAME: name, SELECTOR: selector}
  METRIC: {PLAIN: type, METRIC_SOURCE: resource containerResource pods object external}
  # The annotation of autoscaling/v1 has Go's field names.
  SCALING:
    PLAIN: stabilizationWindowSeconds selectPolicy tolerance StabilizationWindowSeconds SelectPolicy Tolerance
    policies Policies: {PLAIN: type value periodSeconds Type Value PeriodSeconds}
  BEHAVIOR: {SCALING: scaleUp scaleDown ScaleUp ScaleDown}
  STORAGE_STATUS:
    CONDITION: conditions
    PLAIN: phase accessModes
    RESOURCES: capacity
    REASON: reason
    MESSAGE: message
  VOLUME_SPEC:
    PLAIN: accessModes volumeMode persistentVolumeReclaimPolicy
    NAME: storageClassName
    RESOURCES: capacity
    REFERENCE: claimRef
    local hostPath: {NAME: path}
    nodeAffinity: {NODE_SELECTOR: required}
    # Which of these it is tells the driver whose attach limit it counts against.
    awsElasticBlockStore gcePersistentDisk azureDisk cinder vsphereVolume: {}
    csi: {NAME: driver, PLAIN: fsType}
    nfs: {NAME: server path}
  PORTS: {PORT: name port targetPort, PLAIN: protocol nodePort endPort}
  BALANCED: {CONDITION: conditions, loadBalancer: {ingress: {NAME: ip hostname}}}
  SERVICE_SPEC:
    NAME: clusterIP clusterIPs externalIPs externalName
    PLAIN: type sessionAffinity externalTrafficPolicy internalTrafficPolicy ipFamilies ipFamilyPolicy
      publishNotReadyAddresses
    LABELS: selector
    PORTS: ports
  ENDPOINT:
    NAME: ip addresses hostname nodeName zone
    REFERENCE: targetRef
    conditions: {PLAIN: ready serving terminating}
  BACKEND: {NAME: serviceName, PORT: servicePort, service: {NAME: name, port: {PORT: name number}}}
  INGRESS_SPEC:
    BACKEND: defaultBackend backend
    NAME: ingressClassName
    tls: {NAME: hosts secretName}
    rules: {NAME: host, http: {paths: {URL_PATH: path, PLAIN: pathType, BACKEND: backend}}}
  PEER: {SELECTOR: podSelector namespaceSelector, ipBlock: {NAME: cidr except}}
  POLICY_SPEC: {SELECTOR: podSelector, PLAIN: policyTypes, ingress egress: {PEER: from to, PORTS: ports}}
  SERVICE_REFERENCE: {NAME: namespace name, PLAIN: port}
  WEBHOOKS:
    webhooks:
      PLAIN: failurePolicy matchPolicy sideEffects timeoutSeconds
      SELECTOR: namespaceSelector objectSelector
      NAME: name
      clientConfig: {SERVICE_REFERENCE: service}
      rules: {NAME: apiGroups apiVersions resources, PLAIN: operations scope}
  KEYS_ONLY: {DATA_KEYS: data binaryData stringData, PLAIN: immutable}
  USAGE: {RESOURCES: usage, PLAIN: timestamp window}
  SCALED: {spec: {REFERENCE: scaleTargetRef}}
  DATA_KEYS: [NAME, DATA]
kinds:
  Node:
    spec: {TAINT: taints, PLAIN: unschedulable, NAME: podCIDR podCIDRs}
    status:
      CONDITION: conditions
      RESOURCES: capacity allocatable
      NOISE: images volumesInUse volumesAttached
      PLAIN: declaredFeatures
      addresses: {PLAIN: type, NAME: address}
      nodeInfo:
        NAME: machineID systemUUID
        PLAIN: operatingSystem architecture kubeletVersion kubeProxyVersion kernelVersion containerRuntimeVersion
        MESSAGE: osImage
        UID: bootID
  Pod: {POD_SPEC: spec, POD_STATUS: status}
  Event:
    REFERENCE: involvedObject regarding related
    MESSAGE: message note
    REASON: reason action
    NAME: reportingComponent reportingController reportingInstance namespace
    PLAIN: type count eventTime firstTimestamp lastTimestamp deprecatedCount deprecatedFirstTimestamp
      deprecatedLastTimestamp
    source deprecatedSource: {NAME: component host}
    series: {PLAIN: count lastObservedTime}
  HorizontalPodAutoscaler:
    metadata:
      NAME: name generateName namespace finalizers
      PLAIN: resourceVersion generation creationTimestamp deletionTimestamp deletionGracePeriodSeconds
      NOISE: managedFields selfLink
      UID: uid
      LABELS: labels
      REFERENCE: ownerReferences
      annotations:
        LIKE: ANNOTATIONS
        JSON of METRIC: autoscaling.alpha.kubernetes.io/metrics autoscaling.alpha.kubernetes.io/current-metrics
        JSON of CONDITION: autoscaling.alpha.kubernetes.io/conditions
        JSON of BEHAVIOR: autoscaling.alpha.kubernetes.io/behavior
    spec:
      PLAIN: minReplicas maxReplicas targetCPUUtilizationPercentage
      REFERENCE: scaleTargetRef
      METRIC: metrics
      BEHAVIOR: behavior
    status:
      CONDITION: conditions
      PLAIN: currentReplicas desiredReplicas lastScaleTime observedGeneration currentCPUUtilizationPercentage
      METRIC: currentMetrics
  Deployment StatefulSet DaemonSet ReplicaSet Job: {LIKE: WORKLOAD}
  ReplicationController:
    WORKLOAD_STATUS: status
    spec:
      PLAIN: replicas paused minReadySeconds progressDeadlineSeconds revisionHistoryLimit podManagementPolicy suspend
        parallelism completions completionMode backoffLimit backoffLimitPerIndex activeDeadlineSeconds
        ttlSecondsAfterFinished
      STRATEGY: strategy updateStrategy
      LABELS: selector
      TEMPLATE: template
      NAME: serviceName
      CLAIM_TEMPLATE: volumeClaimTemplates
      ordinals: {PLAIN: start}
  CronJob:
    spec:
      PLAIN: suspend concurrencyPolicy startingDeadlineSeconds successfulJobsHistoryLimit failedJobsHistoryLimit
        schedule timeZone
      jobTemplate: {METADATA: metadata, WORKLOAD_SPEC: spec}
    status: {REFERENCE: active, PLAIN: lastScheduleTime lastSuccessfulTime}
  ControllerRevision: {PLAIN: revision, data: {spec: {TEMPLATE: template}}}
  PodDisruptionBudget:
    spec: {SELECTOR: selector, PLAIN: minAvailable maxUnavailable unhealthyPodEvictionPolicy}
    status: {CONDITION: conditions, PLAIN: disruptionsAllowed expectedPods currentHealthy desiredHealthy}
  Lease: {spec: {NAME: holderIdentity, PLAIN: acquireTime renewTime leaseDurationSeconds leaseTransitions}}
  Namespace: {spec: {NAME: finalizers}, status: {CONDITION: conditions, PLAIN: phase}}
  NodeMetrics: {LIKE: USAGE}
  PodMetrics: {RESOURCES: usage, PLAIN: timestamp window, containers: {NAME: name, RESOURCES: usage}}
  PersistentVolumeClaim: {CLAIM_SPEC: spec, STORAGE_STATUS: status}
  PersistentVolume: {VOLUME_SPEC: spec, STORAGE_STATUS: status}
  StorageClass:
    PLAIN: reclaimPolicy volumeBindingMode allowVolumeExpansion
    NAME: provisioner
    allowedTopologies: {REQUIREMENT: matchLabelExpressions}
  Service: {SERVICE_SPEC: spec, BALANCED: status}
  Endpoints: {subsets: {ENDPOINT: addresses notReadyAddresses, PORTS: ports}}
  EndpointSlice: {PLAIN: addressType, ENDPOINT: endpoints, PORTS: ports}
  Ingress: {INGRESS_SPEC: spec, BALANCED: status}
  IngressClass: {spec: {NAME: controller}}
  NetworkPolicy: {POLICY_SPEC: spec}
  MutatingWebhookConfiguration ValidatingWebhookConfiguration: {LIKE: WEBHOOKS}
  APIService: {spec: {SERVICE_REFERENCE: service, NAME: group version}}
  ConfigMap: {LIKE: KEYS_ONLY}
  Secret: {LIKE: KEYS_ONLY, NAME: type}
  ServiceAccount: {PLAIN: automountServiceAccountToken, secrets imagePullSecrets: {NAME: name}}
  ResourceQuota:
    spec:
      RESOURCES: hard
      PLAIN: scopes
      scopeSelector: {matchExpressions: {PLAIN: scopeName operator, NAME: values}}
    status: {RESOURCES: hard used}
  LimitRange: {spec: {limits: {PLAIN: type, RESOURCES: min max default defaultRequest maxLimitRequestRatio}}}
  PriorityClass: {PLAIN: value globalDefault preemptionPolicy}
  RuntimeClass:
    NAME: handler
    overhead: {RESOURCES: podFixed}
    scheduling: {LABELS: nodeSelector, TAINT: tolerations}
  DeviceClass: {spec: {KEY: extendedResourceName}}
  CSINode: {spec: {drivers: {NAME: name, KEY: topologyKeys, allocatable: {PLAIN: count}}}}
  VolumeAttachment: {spec: {NAME: attacher nodeName, source: {NAME: persistentVolumeName}}, status: {PLAIN: attached}}
  CustomResourceDefinition:
    spec:
      NAME: group
      PLAIN: scope
      NOISE: validation
      names: {PLAIN: kind listKind, NAME: plural singular shortNames}
      versions: {NAME: name, PLAIN: served storage, NOISE: schema}
  ScaledObject.keda.sh HTTPScaledObject.http.keda.sh: {LIKE: SCALED}
