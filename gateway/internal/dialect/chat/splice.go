package chat

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Splice implements hub.Dialect.
func (Dialect) Splice(r *hub.Request, adapt func() error) (j.Value, error) {
	body, err := omitSearch(r, r.Call.Body)
	if err != nil {
		return body, err
	}
	limit := "max_completion_tokens"
	if !body.Get(limit).Present() && body.Get("max_tokens").Present() {
		limit = "max_tokens"
	}
	return openai.SpliceParameters(r, body, adapt, limit, "reasoning_effort")
}

// omitSearch leaves out web search. Any other tool is for Bedrock to judge.
func omitSearch(r *hub.Request, body j.Value) (j.Value, error) {
	tools, choice := body.Get("tools"), body.Get("tool_choice")
	if openai.IsSearch(choice) {
		return body, r.OmitHosted(choice.Type(), true)
	}
	if body.Get("web_search_options").Present() {
		if err := r.OmitHosted("web_search", false); err != nil {
			return body, err
		}
		body = body.Delete("web_search_options")
	}
	kept, search := openai.WithoutSearch(tools)
	switch {
	case search == "":
		return body, nil
	case kept.Len() > 0:
		return body.Set("tools", kept), r.OmitHosted(search, false)
	}
	return body.Delete("tools", "tool_choice", "parallel_tool_calls"), r.OmitHosted(search, choice.Text() == "required")
}
