package catalog

import (
	_ "embed"
	"fmt"
	"regexp"
	"sync"

	"sigs.k8s.io/yaml"
)

//go:embed overflows.yaml
var overflowsFile []byte

// Overflow is one way in which a model says that a request does not fit its context window.
type Overflow struct {
	Message string `json:"message"`
	// Verbatim is set if clients know this wording, and recover from it in a way of their own.
	Verbatim bool `json:"verbatim"`

	pattern *regexp.Regexp
}

var overflows = sync.OnceValue(func() (all []Overflow) {
	if err := yaml.UnmarshalStrict(overflowsFile, &all); err != nil {
		panic(fmt.Sprintf("the embedded catalogue's overflows.yaml is broken: %v", err))
	}
	for i := range all {
		all[i].pattern = regexp.MustCompile("(?i)" + all[i].Message)
	}
	return all
})

// FindOverflow reports whether an upstream's error message says that the context window overflowed.
func FindOverflow(message string) (Overflow, bool) {
	for _, overflow := range overflows() {
		if overflow.pattern.MatchString(message) {
			return overflow, true
		}
	}
	return Overflow{}, false
}
