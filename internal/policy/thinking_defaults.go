package policy

import (
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/yaml"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/config/crd"
)

// defaultThinking governs a route that has no policy. It is read from the schema, so that the two cannot differ.
var defaultThinking = sync.OnceValue(func() *Thinking {
	spec, err := emptyThinkingSpec()
	if err != nil {
		panic(fmt.Sprintf("the embedded ThinkingPolicy definition is broken: %v", err))
	}
	return new(compileThinking("", spec))
})

// emptyThinkingSpec is what the API server makes of a spec that sets nothing.
func emptyThinkingSpec() (spec v1alpha1.ThinkingPolicySpec, err error) {
	type schema struct {
		Default    jsontext.Value    `json:"default"`
		Properties map[string]schema `json:"properties"`
	}
	var definition struct {
		Spec struct {
			Versions []struct {
				Name   string            `json:"name"`
				Schema map[string]schema `json:"schema"`
			} `json:"versions"`
		} `json:"spec"`
	}
	text, err := crd.Bases.ReadFile("bases/outcrop.dev_thinkingpolicies.yaml")
	if err != nil {
		return spec, err
	}
	if err := yaml.Unmarshal(text, &definition); err != nil {
		return spec, err
	}
	defaults := map[string]jsontext.Value{}
	for _, version := range definition.Spec.Versions {
		for name, field := range version.Schema["openAPIV3Schema"].Properties["spec"].Properties {
			if version.Name == v1alpha1.GroupVersion.Version && field.Default != nil {
				defaults[name] = field.Default
			}
		}
	}
	text, err = json.Marshal(defaults)
	if err != nil {
		return spec, err
	}
	err = json.Unmarshal(text, &spec)
	return spec, err
}
