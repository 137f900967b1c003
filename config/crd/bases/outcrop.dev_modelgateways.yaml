---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: modelgateways.outcrop.dev
spec:
  group: outcrop.dev
  names:
    categories:
    - outcrop
    kind: ModelGateway
    listKind: ModelGatewayList
    plural: modelgateways
    shortNames:
    - mgw
    singular: modelgateway
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.region
      name: Region
      type: string
    - jsonPath: .status.readyReplicas
      name: Pods
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.url
      name: URL
      priority: 1
      type: string
    - jsonPath: .status.snapshot
      name: Snapshot
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          ModelGateway runs gateway pods between LLM clients and Amazon Bedrock. The operator turns it into a Deployment
          and a Service named <name>-gateway, which listens on port 8080.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: ModelGatewaySpec describes a set of gateway pods and how
              they reach Bedrock.
            properties:
              allowAnonymous:
                description: AllowAnonymous lets callers without a known ClientKey
                  use every route. By default they get 401.
                type: boolean
              apiKeySecretRef:
                description: |-
                  APIKeySecretRef names a Secret whose AWS_BEARER_TOKEN_BEDROCK holds a Bedrock API key, to send in place of a
                  signature.
                properties:
                  name:
                    description: Name of the Secret.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                    type: string
                required:
                - name
                type: object
              backends:
                description: |-
                  Backends are further regions and AWS identities, which a route's targets can name.
                  A backend inherits nothing from the default one.
                items:
                  description: Backend is a named way to reach Bedrock.
                  properties:
                    apiKeySecretRef:
                      description: |-
                        APIKeySecretRef names a Secret whose AWS_BEARER_TOKEN_BEDROCK holds a Bedrock API key, to send in place of a
                        signature.
                      properties:
                        name:
                          description: Name of the Secret.
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                          type: string
                      required:
                      - name
                      type: object
                    credentialsSecretRef:
                      description: |-
                        CredentialsSecretRef names a Secret with AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and, optionally,
                        AWS_SESSION_TOKEN. When absent the pods use the AWS default chain: IRSA or Pod Identity on EKS.
                      properties:
                        name:
                          description: Name of the Secret.
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                          type: string
                      required:
                      - name
                      type: object
                    endpoints:
                      description: Endpoints replace the region's public Bedrock hosts,
                        for instance with VPC endpoints.
                      properties:
                        mantle:
                          description: Mantle replaces the bedrock-mantle host.
                          maxLength: 512
                          pattern: ^https?://[^\s?#@]+$
                          type: string
                        runtime:
                          description: Runtime replaces the bedrock-runtime host.
                          maxLength: 512
                          pattern: ^https?://[^\s?#@]+$
                          type: string
                      type: object
                    externalID:
                      description: ExternalID is what the role's trust policy demands
                        as sts:ExternalId.
                      maxLength: 1224
                      pattern: ^[\w+=,.@:/-]{2,}$
                      type: string
                    name:
                      description: Name is what a target's backend field refers to.
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    region:
                      description: Region is the AWS region, such as us-east-1.
                      maxLength: 32
                      type: string
                      x-kubernetes-validations:
                      - message: must be an AWS region, such as us-east-1
                        rule: self.matches('^[a-z]{2,4}(-[a-z]+)+-[0-9]{1,2}$')
                    roleARN:
                      description: RoleARN is an IAM role to assume with those credentials,
                        for instance in another account.
                      maxLength: 2048
                      pattern: ^arn:aws[a-z-]*:iam::[0-9]{12}:role/\S+$
                      type: string
                  required:
                  - name
                  - region
                  type: object
                  x-kubernetes-validations:
                  - message: an API key is an identity of its own; remove apiKeySecretRef,
                      or credentialsSecretRef and roleARN
                    rule: '!has(self.apiKeySecretRef) || !(has(self.credentialsSecretRef)
                      || has(self.roleARN))'
                  - message: externalID is for assuming a role; set roleARN too
                    rule: '!has(self.externalID) || has(self.roleARN)'
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              claudeProtocol:
                description: |-
                  ClaudeProtocol moves every Claude target whose protocol is Auto, and overrules callers' X-Outcrop-Protocol
                  headers for Claude. Other models are not affected, nor is a target that cannot speak it.
                enum:
                - Auto
                - InvokeModel
                - Converse
                - Messages
                - Responses
                - ChatCompletions
                type: string
                x-kubernetes-validations:
                - message: must be InvokeModel, Converse or Messages; remove the field
                    to leave Claude on Auto
                  rule: self in ['InvokeModel', 'Converse', 'Messages']
              credentialsSecretRef:
                description: |-
                  CredentialsSecretRef names a Secret with AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and, optionally,
                  AWS_SESSION_TOKEN. When absent the pods use the AWS default chain: IRSA or Pod Identity on EKS.
                properties:
                  name:
                    description: Name of the Secret.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                    type: string
                required:
                - name
                type: object
              drainTimeout:
                description: |-
                  DrainTimeout is how long a stopping pod lets open requests finish, before it ends them with an error. The pods'
                  grace period follows from it. When absent it is 10m.
                maxLength: 24
                type: string
                x-kubernetes-validations:
                - message: must be a time above zero with its unit, such as 30s or
                    10m
                  rule: self.matches('^([0-9]{1,5}(ms|s|m|h))+$') && self.matches('[1-9]')
              endpoints:
                description: Endpoints replace the region's public Bedrock hosts,
                  for instance with VPC endpoints.
                properties:
                  mantle:
                    description: Mantle replaces the bedrock-mantle host.
                    maxLength: 512
                    pattern: ^https?://[^\s?#@]+$
                    type: string
                  runtime:
                    description: Runtime replaces the bedrock-runtime host.
                    maxLength: 512
                    pattern: ^https?://[^\s?#@]+$
                    type: string
                type: object
              externalID:
                description: ExternalID is what the role's trust policy demands as
                  sts:ExternalId.
                maxLength: 1224
                pattern: ^[\w+=,.@:/-]{2,}$
                type: string
              nodeSelector:
                additionalProperties:
                  type: string
                description: NodeSelector limits the pods to nodes with these labels.
                type: object
              priorityClassName:
                description: PriorityClassName is the pods' PriorityClass.
                maxLength: 253
                type: string
              region:
                description: Region is the AWS region, such as us-east-1.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be an AWS region, such as us-east-1
                  rule: self.matches('^[a-z]{2,4}(-[a-z]+)+-[0-9]{1,2}$')
              replicas:
                default: 2
                description: Replicas is the number of gateway pods.
                format: int32
                minimum: 0
                type: integer
              resources:
                description: |-
                  Resources of the gateway container. When absent it requests 100m of CPU and 256Mi, and is limited to 512Mi.
                  The memory limit also bounds the requests that a pod takes at once.
                properties:
                  claims:
                    description: |-
                      Claims lists the names of resources, defined in spec.resourceClaims,
                      that are used by this container.

                      This field depends on the
                      DynamicResourceAllocation feature gate.

                      This field is immutable. It can only be set for containers.
                    items:
                      description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                      properties:
                        name:
                          description: |-
                            Name must match the name of one entry in pod.spec.resourceClaims of
                            the Pod where this field is used. It makes that resource available
                            inside a container.
                          type: string
                        request:
                          description: |-
                            Request is the name chosen for a request in the referenced claim.
                            If empty, everything from the claim is made available, otherwise
                            only the result of this request.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  limits:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: |-
                      Limits describes the maximum amount of compute resources allowed.
                      More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                    type: object
                  requests:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: |-
                      Requests describes the minimum amount of compute resources required.
                      If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                      otherwise to an implementation-defined value. Requests cannot exceed Limits.
                      More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                    type: object
                type: object
              roleARN:
                description: RoleARN is an IAM role to assume with those credentials,
                  for instance in another account.
                maxLength: 2048
                pattern: ^arn:aws[a-z-]*:iam::[0-9]{12}:role/\S+$
                type: string
              serviceAccountAnnotations:
                additionalProperties:
                  type: string
                description: ServiceAccountAnnotations go on the pods' ServiceAccount.
                  IRSA reads eks.amazonaws.com/role-arn there.
                type: object
              streamIdleTimeout:
                description: |-
                  StreamIdleTimeout ends a stream with an error when Bedrock has sent nothing for this long. When absent it is 10m,
                  since hidden thinking can be silent for minutes. Calls that are not streamed have no limit.
                maxLength: 24
                type: string
                x-kubernetes-validations:
                - message: must be a time above zero with its unit, such as 30s or
                    10m
                  rule: self.matches('^([0-9]{1,5}(ms|s|m|h))+$') && self.matches('[1-9]')
              tls:
                description: TLS makes port 8080 speak HTTPS only. The admin port
                  stays plain.
                properties:
                  secretRef:
                    description: SecretRef names a kubernetes.io/tls Secret. Pods
                      take up a renewed certificate with no restart.
                    properties:
                      name:
                        description: Name of the Secret.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        type: string
                    required:
                    - name
                    type: object
                required:
                - secretRef
                type: object
              tolerations:
                description: Tolerations let the pods run on tainted nodes.
                items:
                  description: |-
                    The pod this Toleration is attached to tolerates any taint that matches
                    the triple <key,value,effect> using the matching operator <operator>.
                  properties:
                    effect:
                      description: |-
                        Effect indicates the taint effect to match. Empty means match all taint effects.
                        When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                      type: string
                    key:
                      description: |-
                        Key is the taint key that the toleration applies to. Empty means match all taint keys.
                        If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                      type: string
                    operator:
                      description: |-
                        Operator represents a key's relationship to the value.
                        Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                        Exists is equivalent to wildcard for value, so that a pod can
                        tolerate all taints of a particular category.
                        Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                      type: string
                    tolerationSeconds:
                      description: |-
                        TolerationSeconds represents the period of time the toleration (which must be
                        of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                        it is not set, which means tolerate the taint forever (do not evict). Zero and
                        negative values will be treated as 0 (evict immediately) by the system.
                      format: int64
                      type: integer
                    value:
                      description: |-
                        Value is the taint value the toleration matches to.
                        If the operator is Exists, the value should be empty, otherwise just a regular string.
                      type: string
                  type: object
                maxItems: 32
                type: array
              tracing:
                description: Tracing sends OpenTelemetry traces, which hold no prompts,
                  replies or credentials. When absent there are none.
                properties:
                  endpoint:
                    description: Endpoint is the base URL of an OTLP/HTTP collector,
                      such as http://collector.monitoring:4318.
                    maxLength: 512
                    type: string
                    x-kubernetes-validations:
                    - message: must be an http or https URL with no credentials or
                        query, such as http://collector.monitoring:4318
                      rule: self.matches('^https?://[^[:space:]?#@$/][^[:space:]?#@$]*$')
                  samplePercent:
                    description: |-
                      SamplePercent is the share of requests to trace. A caller's traceparent header overrules it.
                      When absent it is 100.
                    format: int32
                    maximum: 100
                    minimum: 0
                    type: integer
                required:
                - endpoint
                type: object
            required:
            - region
            type: object
            x-kubernetes-validations:
            - message: an API key is an identity of its own; remove apiKeySecretRef,
                or credentialsSecretRef and roleARN
              rule: '!has(self.apiKeySecretRef) || !(has(self.credentialsSecretRef)
                || has(self.roleARN))'
            - message: externalID is for assuming a role; set roleARN too
              rule: '!has(self.externalID) || has(self.roleARN)'
          status:
            default:
              observedGeneration: -1
            description: ModelGatewayStatus reports the pods and the policy that they
              serve.
            properties:
              conditions:
                description: |-
                  Conditions are Accepted (the object is valid) and Ready (every pod that can take traffic serves this
                  generation of it). Reconciling or Stalled is present while it is not ready.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              learned:
                description: Learned is what the pods have learned from Bedrock's
                  rejections, for the first 32 models by name.
                items:
                  description: LearnedModel is what pods have learned about one model,
                    and will forget unless it is committed.
                  properties:
                    advice:
                      description: Advice says how to keep the facts.
                      type: string
                    model:
                      description: Model is a base model, or an ARN that hides its
                        model.
                      type: string
                    profile:
                      description: Profile is the manifest of a ModelProfile with
                        the facts. An ARN has none.
                      type: string
                    summary:
                      description: Summary lists the facts, in the terms of a ModelProfile.
                      type: string
                  required:
                  - advice
                  - model
                  - summary
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                default: -1
                description: ObservedGeneration is the generation that the conditions
                  describe, or -1 before the operator has seen the object.
                format: int64
                type: integer
              readyReplicas:
                description: ReadyReplicas is the number of pods that can take traffic.
                format: int32
                type: integer
              replicas:
                description: Replicas is the number of pods that exist.
                format: int32
                type: integer
              snapshot:
                description: Snapshot identifies the compiled policy that was last
                  published to the pods.
                type: string
              url:
                description: URL is where clients in the cluster reach the gateway.
                type: string
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: 'the name becomes part of a Service name: use at most 55 lower-case
            letters, digits and dashes, starting with a letter'
          rule: self.metadata.name.matches('^[a-z]([-a-z0-9]{0,53}[a-z0-9])?$')
    served: true
    storage: true
    subresources:
      status: {}
