package v1alpha1

// ModelFacts say what a model accepts. The built-in catalogue is written in the same terms. A fact that is absent
// is unknown, and Outcrop changes nothing on its account.
type ModelFacts struct {
	// RuntimeID is the versioned id that bedrock-runtime wants, where it differs from the model's name.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:Pattern=`^[a-z0-9][a-z0-9._:-]*$`
	// +optional
	RuntimeID string `json:"runtimeID,omitempty"`

	// Protocols are those that the model speaks on bedrock-runtime. Auto takes the first.
	// +kubebuilder:validation:MaxItems=5
	// +kubebuilder:validation:XValidation:rule="!('Auto' in self)",message="list real protocols; Auto takes the first of them"
	// +listType=atomic
	// +optional
	Protocols []Protocol `json:"protocols,omitzero"`

	// TokenCounter is the endpoint that counts this model's tokens, or None.
	// +kubebuilder:validation:Enum=Runtime;Mantle;None
	// +optional
	TokenCounter string `json:"tokenCounter,omitempty"`

	// MaxOutputTokens is the largest max_tokens. A larger one is lowered to it.
	// +kubebuilder:validation:Minimum=1
	// +optional
	MaxOutputTokens int32 `json:"maxOutputTokens,omitempty"`

	// Thinking says which forms of thinking the model takes.
	// +optional
	Thinking ThinkingFacts `json:"thinking,omitzero"`

	// EffortLevels are the levels that the model takes. Another becomes the nearest below it, or else the lowest.
	// An empty list means that the model takes no effort at all.
	// +kubebuilder:validation:MaxItems=7
	// +kubebuilder:validation:items:Enum=none;minimal;low;medium;high;xhigh;max
	// +listType=atomic
	// +optional
	EffortLevels []string `json:"effortLevels,omitzero"`

	// Sampling says which of temperature, top_p and top_k the model takes: Any, NotBoth (not temperature together
	// with top_p), or None.
	// +kubebuilder:validation:Enum=Any;NotBoth;None
	// +optional
	Sampling string `json:"sampling,omitempty"`

	// StopSequences says whether the model takes them.
	// +optional
	StopSequences Support `json:"stopSequences,omitempty"`

	// PromptCaching says whether the model takes cache markers.
	// +optional
	PromptCaching Support `json:"promptCaching,omitempty"`

	// ToolResultStatus says whether the model takes a status on a Converse tool result.
	// +optional
	ToolResultStatus Support `json:"toolResultStatus,omitempty"`

	// ToolIDs is the form that the model demands of tool call ids: Any, or NineCharacters (letters and digits).
	// +kubebuilder:validation:Enum=Any;NineCharacters
	// +optional
	ToolIDs string `json:"toolIDs,omitempty"`
}

// ThinkingFacts say which forms of thinking a model takes.
type ThinkingFacts struct {
	// Budget is thinking of type "enabled", with budget_tokens. Where it is refused, it becomes adaptive.
	// +optional
	Budget Support `json:"budget,omitempty"`

	// ConverseField is where a model other than Claude takes its effort, in additionalModelRequestFields:
	// reasoning_effort and reasoning_config hold the level, reasoning holds {effort}, and reasoningConfig holds
	// Nova's {type, maxReasoningEffort}.
	// +kubebuilder:validation:Enum=reasoning_effort;reasoning_config;reasoning;reasoningConfig
	// +optional
	ConverseField string `json:"converseField,omitempty"`
}

// Support says whether a model takes something.
// +kubebuilder:validation:Enum=Accepted;Refused
type Support string

// The values of Support.
const (
	Accepted Support = "Accepted"
	Refused  Support = "Refused"
)
