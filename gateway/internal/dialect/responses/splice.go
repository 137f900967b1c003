package responses

import (
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Splice implements hub.Dialect.
func (Dialect) Splice(r *hub.Request, adapt func() error) (j.Value, error) {
	body, err := spliceOutSearch(r, spliceOutSealed(r, r.Call.Body))
	if err != nil {
		return body, err
	}
	effort := body.Get("reasoning", "effort").OmitNull()
	before := j.Object(j.Field("max_tokens", body.Get("max_output_tokens").OmitNull()),
		j.Field("temperature", body.Get("temperature").OmitNull()), j.Field("top_p", body.Get("top_p").OmitNull()),
		j.Field("output_config", j.Object(j.Field("effort", effort)).OmitEmpty()))
	r.Body = before
	if err := adapt(); err != nil {
		return body, err
	}
	for _, names := range [...][2]string{{"max_output_tokens", "max_tokens"}, {"temperature", "temperature"}, {"top_p", "top_p"}} {
		if now := r.Body.Get(names[1]); !now.Same(before.Get(names[1])) {
			body = body.Set(names[0], now)
		}
	}
	if now := r.Body.Get("output_config", "effort"); !now.Same(effort) {
		body = body.Set("reasoning", body.Get("reasoning").Set("effort", now).OmitEmpty())
	}
	return body, nil
}

// spliceOutSealed leaves out reasoning from earlier turns on another protocol, which this upstream cannot decrypt.
func spliceOutSealed(r *hub.Request, body j.Value) j.Value {
	return body.Set("input", body.Get("input").Map(func(_ int, item j.Value) j.Value {
		if item.Type() != "reasoning" || !openai.IsSealed(item.Get("encrypted_content")) {
			return item
		}
		r.Changes.Lose(hub.RuleDropped, "reasoning_history", "the limits of "+string(r.To.Protocol))
		return j.Value{}
	}))
}

func spliceIsSearch(tool j.Value) bool { return strings.HasPrefix(tool.Type(), "web_search") }

// spliceOutSearch leaves out web search. Any other tool is for Bedrock to judge.
func spliceOutSearch(r *hub.Request, body j.Value) (j.Value, error) {
	choice := body.Get("tool_choice")
	if spliceIsSearch(choice) {
		return body, r.OmitHosted(choice.Type(), true)
	}
	search, left := "", 0
	// without removes the searches from an object's tools, and reports whether they were all that it had.
	without := func(holder j.Value) (j.Value, bool) {
		tools := holder.Get("tools")
		kept := tools.Map(func(_ int, tool j.Value) j.Value {
			if !spliceIsSearch(tool) {
				return tool
			}
			search = tool.Type()
			return j.Value{}
		})
		left += kept.Len()
		return holder.Set("tools", kept), kept.Len() == 0 && tools.Len() > 0
	}
	body, emptied := without(body)
	if emptied {
		body = body.Delete("tools")
	}
	body = body.Set("input", body.Get("input").Map(func(_ int, item j.Value) j.Value {
		if item.Type() != "additional_tools" {
			return item
		}
		if kept, emptied := without(item); !emptied {
			return kept
		}
		return j.Value{}
	}))
	if search == "" {
		return body, nil
	}
	required := choice.Text() == "required" || choice.Get("mode").Text() == "required"
	if left == 0 {
		return body.Delete("tool_choice"), r.OmitHosted(search, required)
	}
	if choice, emptied = without(choice); emptied {
		return body.Set("tool_choice", j.String("none")), r.OmitHosted(search, required)
	}
	return body.Set("tool_choice", choice), r.OmitHosted(search, false)
}
