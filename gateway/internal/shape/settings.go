package shape

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

var (
	converseCap     = path{"inferenceConfig", "maxTokens"}
	reasoningConfig = path{additionalFields, "reasoningConfig"}
)

// fitSettings deals with the settings that a model takes only under one name, or not together.
func (p *pass) fitSettings() {
	switch p.layout {
	case &chatLayout:
		p.nameCap()
		if refused(p.facts.Thinking.WithTools) && p.tools.get(p.body).Len() > 0 && p.body.Get("reasoning_effort").Text() != "none" {
			p.body = p.body.Set("reasoning_effort", j.String("none"))
			p.lose(hub.RuleEffort, "none")
		}
	case &converseLayout:
		// This field takes no cap beside its highest effort.
		config := reasoningConfig.get(p.body)
		if config.Type() == "enabled" && config.Get("maxReasoningEffort").Text() == "high" && converseCap.get(p.body).Present() {
			p.body = p.body.SetPath(converseCap, j.Value{})
			p.lose(hub.RuleDropped, "max_tokens")
		}
	}
}

func (p *pass) nameCap() {
	name, other := p.facts.ChatCapField, "max_tokens"
	if name == other {
		other = "max_completion_tokens"
	}
	if name == "" || !p.body.Get(other).Exists() {
		return
	}
	// Of two caps, the rules have fitted the newer.
	limit := p.body.Get("max_completion_tokens").Or(p.body.Get("max_tokens"))
	p.body = p.body.Delete(other).Set(name, limit)
	p.byModel(hub.RuleReshaped, other)
}
