package v1alpha1

// Rejection says what one of an upstream's error messages reveals about a model.
type Rejection struct {
	// Message is an RE2 expression, matched from the start of the upstream's message.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Message string `json:"message"`

	// Facts are learned when the message matches, and the request is tried again with them.
	// +optional
	Facts ModelFacts `json:"facts,omitzero"`
}
