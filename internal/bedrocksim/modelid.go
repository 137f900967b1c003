package bedrocksim

import (
	"cmp"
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
	}
	return m, s.checkRetention(m)
}

// mantleAliases are the models whose id on Mantle is not their base id.
var mantleAliases = map[string]string{
	"anthropic.claude-haiku-4-5":          "anthropic.claude-haiku-4-5-20251001-v1:0",
	"openai.gpt-oss-120b":                 "openai.gpt-oss-120b-1:0",
	"openai.gpt-oss-20b":                  "openai.gpt-oss-20b-1:0",
	"deepseek.v3.1":                       "deepseek.v3-v1:0",
	"moonshotai.kimi-k2-thinking":         "moonshot.kimi-k2-thinking",
	"qwen.qwen3-32b":                      "qwen.qwen3-32b-v1:0",
	"qwen.qwen3-235b-a22b-2507":           "qwen.qwen3-235b-a22b-2507-v1:0",
	"qwen.qwen3-coder-30b-a3b-instruct":   "qwen.qwen3-coder-30b-a3b-v1:0",
	"qwen.qwen3-coder-480b-a35b-instruct": "qwen.qwen3-coder-480b-a35b-v1:0",
	"qwen.qwen3-next-80b-a3b-instruct":    "qwen.qwen3-next-80b-a3b",
	"qwen.qwen3-vl-235b-a22b-instruct":    "qwen.qwen3-vl-235b-a22b",
}

func mantleID(baseID string) string {
	for alias, base := range mantleAliases {
		if base == baseID {
			return alias
		}
	}
	return baseID
}

// resolveOnHost finds the model that a body names. Mantle knows neither versions, prefixes nor ARNs.
func (s *Simulator) resolveOnHost(x *exchange, id string) (*model, *apiError) {
	if !x.mantle {
		return s.resolveModel(id)
	}
	m := s.options.findModel(cmp.Or(mantleAliases[id], id))
	if m == nil || strings.Contains(id, ":") || mantleID(id) != id || !m.onMantle() {
		return nil, notFound("The model '%s' does not exist", id)
	}
	return m, s.checkRetention(m)
}

func (s *Simulator) checkRetention(m *model) *apiError {
	if s.options.DefaultRetention && m.has(needsRetention) {
		return invalid("data retention mode 'default' is not available for this model")
	}
	return nil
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
	return nil, notFound("Could not resolve the foundation model from the provided model identifier.")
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
