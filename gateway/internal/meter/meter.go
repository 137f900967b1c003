// Package meter counts the tokens that a reply used.
package meter

import (
	"github.com/tidwall/gjson"

	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Usage counts tokens as Anthropic does: Input leaves out what was read from or written to the cache.
type Usage struct {
	Input, Output, CacheRead, CacheWrite int
	// Reasoning is the part of Output that the model spent on thinking, where the upstream says.
	Reasoning int
}

// UsageOf reads a Messages usage object.
func UsageOf(usage j.Value) Usage { return Usage{}.Updated(gjson.Parse(usage.String())) }

// Updated takes newer counts from a Messages usage object, since a stream reports running totals and may leave some out.
func (u Usage) Updated(counts gjson.Result) Usage {
	counts.ForEach(func(name, count gjson.Result) bool {
		if name.Str == "output_tokens_details" {
			count = count.Get("thinking_tokens")
		}
		if count.Type != gjson.Number {
			return true
		}
		switch name.Str {
		case "input_tokens":
			u.Input = int(count.Int())
		case "output_tokens":
			u.Output = int(count.Int())
		case "output_tokens_details":
			u.Reasoning = int(count.Int())
		case "cache_read_input_tokens":
			u.CacheRead = int(count.Int())
		case "cache_creation_input_tokens":
			u.CacheWrite = int(count.Int())
		}
		return true
	})
	// The pass that makes a summary is billed, but counted only here.
	if iterations := counts.Get("iterations").Array(); len(iterations) > 0 {
		u = Usage{Reasoning: u.Reasoning}
		for _, iteration := range iterations {
			pass := Usage{}.Updated(iteration)
			u = Usage{u.Input + pass.Input, u.Output + pass.Output, u.CacheRead + pass.CacheRead, u.CacheWrite + pass.CacheWrite, u.Reasoning}
		}
	}
	return u
}

// Prompt is every input token, cached or not.
func (u Usage) Prompt() int { return u.Input + u.CacheRead + u.CacheWrite }

// Value is a Messages usage object.
func (u Usage) Value() j.Value {
	var details j.Value
	if u.Reasoning > 0 {
		details = j.Object(j.Field("thinking_tokens", j.Int(u.Reasoning)))
	}
	return j.Object(
		j.Field("input_tokens", j.Int(u.Input)), j.Field("cache_creation_input_tokens", j.Int(u.CacheWrite)),
		j.Field("cache_read_input_tokens", j.Int(u.CacheRead)), j.Field("output_tokens", j.Int(u.Output)),
		j.Field("output_tokens_details", details))
}
