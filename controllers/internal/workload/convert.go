package workload

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
)

// applyConfigurationOf converts a Kubernetes type whole, so a field that Kubernetes adds to it needs no change here.
func applyConfigurationOf[Configuration, Value any](value *Value) (*Configuration, error) {
	configuration := new(Configuration)
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(value)
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(fields, configuration, true)
	}
	if err != nil {
		return nil, fmt.Errorf("convert %T: %w", value, err)
	}
	return configuration, nil
}
