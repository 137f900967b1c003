---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: modelprofiles.outcrop.dev
spec:
  group: outcrop.dev
  names:
    categories:
    - outcrop
    kind: ModelProfile
    listKind: ModelProfileList
    plural: modelprofiles
    singular: modelprofile
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.gatewayRef.name
      name: Gateway
      type: string
    - jsonPath: .spec.models
      name: Models
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ModelProfile overrides or extends the built-in catalogue, so
          that a new model takes an edit and no release.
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
            description: ModelProfileSpec gives facts to some models. Facts that it
              leaves out keep the built-in catalogue's values.
            properties:
              betas:
                additionalProperties:
                  description: BetaFacts say what becomes of one beta flag.
                  properties:
                    fields:
                      description: |-
                        Fields are the paths that the beta unlocks. They travel together: a request with one of the fields gets the
                        beta, and loses the field if the beta is refused.
                      items:
                        maxLength: 256
                        type: string
                      maxItems: 16
                      type: array
                      x-kubernetes-list-type: atomic
                    renameTo:
                      description: RenameTo is the beta to send in place of a Refused
                        one.
                      maxLength: 128
                      pattern: ^[a-zA-Z0-9._-]+$
                      type: string
                    support:
                      description: Support says whether the model takes the beta.
                        A Refused one is dropped, or renamed.
                      enum:
                      - Accepted
                      - Refused
                      type: string
                  type: object
                description: Betas are Anthropic's beta flags by name; a trailing
                  * makes a prefix pattern. Unlisted ones are forwarded.
                maxProperties: 128
                type: object
              confidence:
                description: |-
                  Confidence says how sure these facts are: Documented by the vendor, Reported by users, Disputed between
                  sources, or Probed on an account. It changes nothing in traffic.
                enum:
                - Documented
                - Reported
                - Disputed
                - Probed
                type: string
              effortLevels:
                description: |-
                  EffortLevels are the levels that the model takes. Another becomes the nearest below it, or else the lowest.
                  An empty list means that the model takes no effort at all.
                items:
                  enum:
                  - none
                  - minimal
                  - low
                  - medium
                  - high
                  - xhigh
                  - max
                  type: string
                maxItems: 7
                type: array
                x-kubernetes-list-type: atomic
              fields:
                additionalProperties:
                  description: Support says whether a model takes something.
                  enum:
                  - Accepted
                  - Refused
                  type: string
                description: |-
                  Fields are protocol fields by their path in a Messages request. A Refused one is removed; an Accepted one is
                  sent even without its beta. A path is like tools[].strict, thinking.display=updates (only that value) or
                  context_management.edits[type=compact] (only the items whose type starts so).
                maxProperties: 64
                type: object
              forcedTools:
                description: ForcedTools says whether the model can be made to call
                  a tool. A caller's own choice is never changed.
                enum:
                - Accepted
                - Refused
                type: string
              gatewayRef:
                description: GatewayRef names the gateway whose routes use these facts.
                properties:
                  name:
                    description: Name of the ModelGateway.
                    maxLength: 253
                    minLength: 1
                    type: string
                  namespace:
                    description: |-
                      Namespace of the ModelGateway. When absent it is the object's own. A gateway in another namespace must list
                      this object's namespace in its sharedWith.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                required:
                - name
                type: object
              mantle:
                description: Mantle says how bedrock-mantle serves the model.
                properties:
                  pathPrefix:
                    description: PathPrefix comes before /responses and /chat/completions.
                      When absent it is /v1.
                    maxLength: 64
                    pattern: ^(/[a-z0-9-]+)+$
                    type: string
                  protocols:
                    description: Protocols are those that the model speaks there,
                      Auto's choice first. An empty list means that it is not served.
                    items:
                      description: Protocol is a wire protocol of Bedrock.
                      enum:
                      - Auto
                      - InvokeModel
                      - Converse
                      - Messages
                      - Responses
                      - ChatCompletions
                      type: string
                    maxItems: 3
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: Mantle has only Messages, Responses and ChatCompletions
                      rule: self.all(p, p in ['Messages', 'Responses', 'ChatCompletions'])
                type: object
              maxOutputTokens:
                description: MaxOutputTokens is the largest max_tokens. A larger one
                  is lowered to it.
                format: int32
                minimum: 1
                type: integer
              messagesVersion:
                description: MessagesVersion is the newest version of the Messages
                  API that the model takes.
                enum:
                - "2023-06-01"
                - "2026-10-21"
                type: string
              models:
                description: |-
                  Models are base model ids, such as anthropic.claude-opus-4-7; a region prefix, date or version is ignored.
                  A trailing * makes a prefix pattern. Among profiles, the facts of a name are laid over those of a pattern, and a
                  longer pattern's over a shorter one's; for equal claims the older profile wins.
                items:
                  description: ModelPattern is a model name, or a prefix followed
                    by *. Letter case is ignored.
                  maxLength: 2048
                  minLength: 1
                  type: string
                  x-kubernetes-validations:
                  - message: a model name has no spaces, and * may only be its last
                      character
                    rule: self.matches('^[^*\\s]*[*]?$')
                maxItems: 64
                minItems: 1
                type: array
                x-kubernetes-list-type: set
              notes:
                description: Notes are for people.
                maxLength: 1024
                type: string
              promptCaching:
                description: PromptCaching says whether the model takes cache markers.
                enum:
                - Accepted
                - Refused
                type: string
              protocols:
                description: |-
                  Protocols are those that the model speaks on bedrock-runtime. Auto takes the first.
                  An empty list makes it a model that only Mantle serves.
                items:
                  description: Protocol is a wire protocol of Bedrock.
                  enum:
                  - Auto
                  - InvokeModel
                  - Converse
                  - Messages
                  - Responses
                  - ChatCompletions
                  type: string
                maxItems: 5
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: list real protocols; Auto takes the first of them
                  rule: '!(''Auto'' in self)'
              runtimeID:
                description: RuntimeID is the versioned id that bedrock-runtime wants,
                  where it differs from the model's name.
                maxLength: 256
                pattern: ^[a-z0-9][a-z0-9._:-]*$
                type: string
              sampling:
                description: |-
                  Sampling says which of temperature, top_p and top_k the model takes: Any, NotBoth (not temperature together
                  with top_p), or None.
                enum:
                - Any
                - NotBoth
                - None
                type: string
              stopSequences:
                description: StopSequences says whether the model takes them.
                enum:
                - Accepted
                - Refused
                type: string
              structuredOutput:
                description: |-
                  StructuredOutput says whether the model takes a JSON schema for its answer. If not, a translated request gets a
                  forced tool in its place.
                enum:
                - Accepted
                - Refused
                type: string
              systemMessages:
                description: SystemMessages says whether the model takes messages
                  with the role system. If not, they become user text.
                enum:
                - Accepted
                - Refused
                type: string
              thinking:
                description: Thinking says which forms of thinking the model takes.
                properties:
                  adaptive:
                    description: Adaptive is thinking of type "adaptive". Where it
                      is refused, it becomes a budget.
                    enum:
                    - Accepted
                    - Refused
                    type: string
                  budget:
                    description: Budget is thinking of type "enabled", with budget_tokens.
                      Where it is refused, it becomes adaptive.
                    enum:
                    - Accepted
                    - Refused
                    type: string
                  converseField:
                    description: |-
                      ConverseField is where a model other than Claude takes its effort, in additionalModelRequestFields:
                      reasoning_effort and reasoning_config hold the level, reasoning holds {effort}, and reasoningConfig holds
                      Nova's {type, maxReasoningEffort}.
                    enum:
                    - reasoning_effort
                    - reasoning_config
                    - reasoning
                    - reasoningConfig
                    type: string
                  disabled:
                    description: |-
                      Disabled says how the model turns thinking off: Accepted, only UpToHighEffort, by the type "between_tools"
                      (BetweenTools), or not at all (Refused).
                    enum:
                    - Accepted
                    - UpToHighEffort
                    - BetweenTools
                    - Refused
                    type: string
                type: object
              tokenCounter:
                description: TokenCounter is the endpoint that counts this model's
                  tokens, or None.
                enum:
                - Runtime
                - Mantle
                - None
                type: string
              toolIDs:
                description: 'ToolIDs is the form that the model demands of tool call
                  ids: Any, or NineCharacters (letters and digits).'
                enum:
                - Any
                - NineCharacters
                type: string
              toolResultStatus:
                description: ToolResultStatus says whether the model takes a status
                  on a Converse tool result.
                enum:
                - Accepted
                - Refused
                type: string
            required:
            - gatewayRef
            - models
            type: object
          status:
            default:
              observedGeneration: -1
            description: Status is what every kind reports.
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
              observedGeneration:
                default: -1
                description: ObservedGeneration is the generation that the conditions
                  describe, or -1 before the operator has seen the object.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
