// Package catalog knows Bedrock's models: how their ids are written, and what each accepts.
package catalog

import (
	_ "embed"
	"fmt"
	"slices"
	"sync"

	"sigs.k8s.io/yaml"
)

//go:embed models.yaml
var builtinYAML []byte

// Model is what is known of one model. The zero value is an unlisted model, which is never guessed at.
type Model struct {
	// Names are base ids without date or version.
	Names []string `json:"models"`
	// RuntimeID is the versioned id, where bedrock-runtime wants one.
	RuntimeID string `json:"runtimeID,omitempty"`
	// AdaptiveOnly models answer 400 to thinking with a token budget.
	AdaptiveOnly bool `json:"adaptiveOnly,omitempty"`
}

var builtin = sync.OnceValue(func() (models []Model) {
	if err := yaml.UnmarshalStrict(builtinYAML, &models); err != nil {
		panic(fmt.Sprintf("the embedded catalogue is broken: %v", err))
	}
	return models
})

// Lookup returns the built-in facts of a base model.
func Lookup(id ID) Model {
	name := id.Name()
	for _, model := range builtin() {
		if slices.Contains(model.Names, name) {
			return model
		}
	}
	return Model{}
}

// Names lists every built-in model.
func Names() (names []string) {
	for _, model := range builtin() {
		names = append(names, model.Names...)
	}
	return names
}
