package bedrocksim

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// family describes a model that is not Claude.
type family struct {
	context, maxOutput int64
	traits             trait
	// extras is all that additionalModelRequestFields may hold.
	extras fields
	// efforts are the levels that OpenAI's APIs take for it.
	efforts []string
}

const (
	textOnly = onDemand | lacksCaching | lacksResultStatus | lacksImages
	gpt5     = closedGPT | mantleResponses | thinksByDefault | lacksCaching | lacksResultStatus | lacksStopSequences
)

var (
	threeLevels = oneOf(threeEfforts...)
	novaTopK    = object(fields{"topK": anInt})
	gptEfforts  = []string{"none", "low", "medium", "high", "xhigh", "max"}
	gptOSS      = family{128_000, 128_000, textOnly | noProfiles | lacksStopSequences | thinksByDefault | mantleResponses | mantleChat | runtimeChat,
		fields{"reasoning_effort": threeLevels}, threeEfforts}

	families = map[string]family{
		"amazon.nova-2-lite-v1:0": {1_000_000, 65_535, onDemand, fields{"inferenceConfig": novaTopK,
			"reasoningConfig": object(fields{"type": oneOf(thinkingEnabled, thinkingDisabled), "maxReasoningEffort": threeLevels}, "type")}, nil},
		"amazon.nova-pro-v1:0":            {300_000, 10_000, onDemand, fields{"inferenceConfig": novaTopK}, nil},
		"meta.llama3-3-70b-instruct-v1:0": {128_000, 8192, textOnly, nil, nil},
		"mistral.mistral-large-2407-v1:0": {128_000, 8192, textOnly | noProfiles | shortToolIDs, nil, nil},
		"openai.gpt-oss-120b-1:0":         gptOSS,
		"openai.gpt-oss-20b-1:0":          gptOSS,
		"openai.gpt-5.5":                  {272_000, 128_000, gpt5 | mantleOnly, nil, gptEfforts[:5]},
		"openai.gpt-5.6-sol": {272_000, 128_000, gpt5 | runtimeResponses | runtimeChat,
			fields{"reasoning": object(fields{"effort": oneOf(gptEfforts...)})}, gptEfforts},
		"qwen.qwen3-32b":               {32_768, 8192, textOnly | mantleOnly | mantleChat, nil, threeEfforts},
		"amazon.titan-embed-text-v2:0": {8192, 0, onDemand | noProfiles | embeds, nil, nil},
	}
)

func extraneous(key string) *apiError {
	return invalid("Malformed input request: #: extraneous key [%s] is not permitted, please reformat your input and try again.", key)
}

// checkNative validates fields that go to a model of another family as they are.
func checkNative(t *target, known fields, value gjson.Result, required ...string) *apiError {
	for key := range value.ForEach {
		if known[key.Str] == nil {
			return extraneous(key.Str)
		}
	}
	return object(known, required...)(t, "", value)
}

func refuseNativeBody(body gjson.Result) *apiError {
	if body.Get("anthropic_version").Exists() {
		return extraneous("anthropic_version")
	}
	return invalid("simulator: this model's own InvokeModel format is not simulated; use Converse")
}

func (c *conversation) readFamilyFields(extras gjson.Result) *apiError {
	if err := checkNative(&c.target, families[c.id].extras, extras); err != nil {
		return err
	}
	c.thinking.kind = extras.Get("reasoningConfig.type").Str
	c.effort = cmp.Or(extras.Get("reasoningConfig.maxReasoningEffort").Str, extras.Get("reasoning_effort").Str, extras.Get("reasoning.effort").Str)
	if c.thinking.kind == thinkingEnabled && c.effort == "high" && c.maxTokens > 0 {
		return invalid("maxTokens must be unset when maxReasoningEffort is high.")
	}
	return nil
}
