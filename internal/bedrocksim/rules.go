package bedrocksim

import (
	"cmp"
	"slices"
	"strings"
)

// rules judge a conversation whatever protocol it came in. The first refusal wins.
var rules = []func(*conversation) *apiError{
	checkThinkingType, checkEffort, checkOutputLimit, checkBudget, checkSampling, checkStops, checkTools, checkSchemas, checkToolLimits,
	checkRoles, checkContent, checkCacheOrder, checkPrefill, checkToolPairs, checkSearchPairs, checkOpeningThought, checkEdits,
}

// judge applies the model's rules and the request's context edits, and returns the seal for the next thinking block.
func judge(c *conversation) (seal, *apiError) {
	if c.viaOpenAI {
		return conversationSeal(c), cmp.Or(checkEffort(c), checkOutputMinimum(c), checkOutputLimit(c), checkWindow(c))
	}
	if c.has(notClaude) {
		return conversationSeal(c), cmp.Or(checkOutputMinimum(c), checkImageTypes(c), checkToolPairs(c), verifyReasoning(c), checkWindow(c))
	}
	for _, rule := range rules {
		if err := rule(c); err != nil {
			return seal{}, err
		}
	}
	next, err := verifyThinking(c)
	if err != nil {
		return next, err
	}
	c.applyEdits()
	return next, checkWindow(c)
}

const useAdaptive = ` is not supported for this model. Use "thinking.type.adaptive" and "output_config.effort" to control thinking behavior.`

func checkThinkingType(c *conversation) *apiError {
	switch kind := c.thinking.kind; {
	case kind != "" && c.version < 37:
		return extraInput("thinking")
	case kind == thinkingEnabled && !c.has(takesBudget):
		return invalid(`"thinking.type.enabled"` + useAdaptive)
	case kind == thinkingAdaptive && !c.has(takesAdaptive):
		return invalid("adaptive thinking is not supported on this model")
	case kind == thinkingBetweenTools && !c.has(takesBetweenTools):
		return invalid(`"thinking.type.between_tools" is not supported for this model.`)
	case kind != thinkingDisabled || c.has(takesDisabled) && !c.doubts(mayRefuseDisabled):
		return nil
	case c.has(takesBetweenTools):
		return invalid(`To turn thinking off on this model, send "thinking": {"type": "between_tools"} instead of {"type": "disabled"}.`)
	case c.has(takesBudget):
		return invalid(`"thinking.type.disabled" is not supported for this model. Thinking defaults to adaptive mode when not specified; ` +
			`use "thinking.type.enabled" with "budget_tokens" for extended thinking.`)
	}
	return invalid(`"thinking.type.disabled"` + useAdaptive)
}

func checkEffort(c *conversation) *apiError {
	off := c.thinking.kind == thinkingDisabled || c.thinking.kind == thinkingBetweenTools
	switch effort := c.currentEffort(); {
	case effort == "":
	case len(c.efforts) == 0:
		return invalid("This model does not support the effort parameter.")
	case !slices.Contains(c.efforts, effort):
		return invalid("This model does not support effort level '%s'. Supported levels: %s.", effort, strings.Join(c.efforts, ", "))
	case off && c.has(offNeedsLowEffort) && !slices.Contains(threeEfforts, effort):
		return invalid("output_config.effort '%s' is not supported when thinking is disabled on this model. Use effort 'high' or below, or enable thinking.", effort)
	}
	return nil
}

func checkOutputLimit(c *conversation) *apiError {
	// The limits of the models before 4.5 are unconfirmed.
	if c.maxTokens > c.maxOutput && (c.version >= 45 || c.doubtful || c.has(notClaude)) {
		return invalid("The maximum tokens you requested exceeds the model limit of %d. Try again with a maximum tokens value that is lower than %[1]d.", c.maxOutput)
	}
	return nil
}

func checkBudget(c *conversation) *apiError {
	interleaved := c.hasBeta(betaInterleaved) && !c.has(neverInterleaves)
	if c.thinking.budget >= c.maxTokens && !interleaved {
		return invalid("`max_tokens` must be greater than `thinking.budget_tokens`.")
	}
	return nil
}

func checkSampling(c *conversation) *apiError {
	temperature, topP := c.temperature != nil, c.topP != nil
	if c.modern() {
		evenDefaults := c.strictVersion || c.doubts(mayRefuseDefaultSampling)
		switch {
		case temperature && (evenDefaults || *c.temperature != 1):
			return invalid("`temperature` is deprecated for this model.")
		case topP && (evenDefaults || *c.topP != 0.99):
			return invalid("`top_p` is deprecated for this model.")
		case c.topK != nil:
			return invalid("`top_k` is deprecated for this model.")
		}
	}
	switch {
	case temperature && topP && c.version >= 45:
		return invalid("`temperature` and `top_p` cannot both be specified for this model. Please use only one.")
	case c.thinking.kind != thinkingEnabled && c.thinking.kind != thinkingAdaptive:
	case temperature && *c.temperature != 1:
		return invalid("`temperature` may only be set to 1 when thinking is enabled.")
	case topP && *c.topP < 0.95:
		return invalid("`top_p` must be greater than or equal to 0.95 or unset when thinking is enabled.")
	case c.topK != nil:
		return invalid("`top_k` must be unset when thinking is enabled.")
	}
	return nil
}

func checkStops(c *conversation) *apiError {
	if slices.ContainsFunc(c.stopSequences, blank) {
		return invalid("stop_sequences: each stop sequence must contain non-whitespace")
	}
	return nil
}

func checkTools(c *conversation) *apiError {
	names := map[string]bool{}
	for _, t := range c.tools {
		if names[t.name] {
			return invalid("tools: Tool names must be unique.")
		}
		names[t.name] = true
	}
	switch {
	case len(c.tools) > 0 && !slices.ContainsFunc(c.tools, func(t tool) bool { return !t.deferred }):
		return invalid("At least one tool must have defer_loading=false. All tools cannot be deferred.")
	case !c.choice.forced():
	case c.has(refusesForcedTool):
		return invalid(`tool_choice: type "tool" and "any" are not supported for this model.`)
	case c.thinking.kind == thinkingEnabled, c.has(forcedNeedsOff) && c.thinking.kind != thinkingDisabled:
		return invalid("Thinking may not be enabled when tool_choice forces tool use.")
	case len(c.tools) == 0:
		return invalid("tool_choice.%s may only be specified while providing tools", c.choice.kind)
	case c.choice.kind == "tool" && !names[c.choice.name]:
		return invalid("Tool '%s' not found in provided tools", c.choice.name)
	}
	return nil
}

func checkWindow(c *conversation) *apiError {
	switch tokens := c.inputTokens(); {
	case c.countOnly:
	case tokens > c.context:
		return c.overflow(tokens)
	case tokens+c.maxTokens > c.context && c.version < 45 && !c.has(notClaude):
		return invalid("input length and `max_tokens` exceed context limit: %d + %d > %d, decrease input length or `max_tokens` and try again", tokens, c.maxTokens, c.context)
	}
	return nil
}
