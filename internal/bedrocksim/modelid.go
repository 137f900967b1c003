package bedrocksim

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const maxModelIDLength = 2048

var (
	profilePrefixes = []string{"global", "us", "eu", "apac", "jp", "au", "us-gov"}
	arnPattern      = regexp.MustCompile(`^arn:aws(?:-[a-z-]+)?:bedrock:[a-z0-9-]+:(?::(foundation-model)|\d{12}:(inference-profile|` +
		`application-inference-profile|provisioned-model|custom-model|custom-model-deployment|imported-model|prompt|(?:default-)?prompt-router))/(\S+)$`)

	errInvalidModel = invalid("The provided model identifier is invalid.")
)

// resolveModel finds the model behind an id on bedrock-runtime.
func (s *Simulator) resolveModel(id string) (*model, *apiError) {
	m, err := s.lookUp(id)
	switch {
	case err != nil:
		return nil, err
	case m == nil || m.has(mantleOnly) || len(id) > maxModelIDLength:
		return nil, errInvalidModel
	case s.options.DefaultRetention && m.has(needsRetention):
		return nil, invalid("data retention mode 'default' is not available for this model")
	}
	return m, nil
}

func (s *Simulator) lookUp(id string) (*model, *apiError) {
	if base, ok := s.options.Profiles[id]; ok {
		return s.options.findModel(base), nil
	}
	arn := arnPattern.FindStringSubmatch(id)
	switch {
	case arn == nil && s.options.findModel(id) == nil:
		return s.profileModel(id), nil
	case arn == nil:
		return s.baseModel(id)
	case arn[1] == "foundation-model":
		return s.baseModel(arn[3])
	case arn[2] == "inference-profile":
		return s.profileModel(arn[3]), nil
	}
	return nil, &apiError{http.StatusNotFound, "ResourceNotFoundException", "Could not resolve the foundation model from the provided model identifier."}
}

func (s *Simulator) profileModel(id string) *model {
	prefix, base, _ := strings.Cut(id, ".")
	if m := s.options.findModel(base); m != nil && !m.has(noProfiles) && slices.Contains(profilePrefixes, prefix) {
		return m
	}
	return nil
}

func (s *Simulator) baseModel(id string) (*model, *apiError) {
	switch m := s.options.findModel(id); {
	case m == nil || m.has(mantleOnly):
		return nil, errInvalidModel
	case m.has(onDemand):
		return m, nil
	}
	return nil, invalid("Invocation of model ID %s with on-demand throughput isn't supported. "+
		"Retry your request with the ID or ARN of an inference profile that contains this model.", id)
}
