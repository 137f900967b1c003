package chat

import (
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Splice implements hub.Dialect. It does not ask for a stream's usage, since that chunk would reach the caller too.
func (Dialect) Splice(r *hub.Request, adapt func() error) (j.Value, error) {
	body, err := spliceOutSearch(r, r.Call.Body)
	if err != nil {
		return body, err
	}
	limit := "max_completion_tokens"
	if !body.Get(limit).Present() && body.Get("max_tokens").Present() {
		limit = "max_tokens"
	}
	before := j.Object(j.Field("max_tokens", body.Get(limit).OmitNull()),
		j.Field("temperature", body.Get("temperature").OmitNull()), j.Field("top_p", body.Get("top_p").OmitNull()),
		j.Field("output_config", j.Object(j.Field("effort", body.Get("reasoning_effort").OmitNull())).OmitEmpty()))
	r.Body = before
	if err := adapt(); err != nil {
		return body, err
	}
	restore := func(name string, path ...string) {
		if now := r.Body.Get(path...); !now.Same(before.Get(path...)) {
			body = body.Set(name, now)
		}
	}
	restore(limit, "max_tokens")
	restore("temperature", "temperature")
	restore("top_p", "top_p")
	restore("reasoning_effort", "output_config", "effort")
	return body, nil
}

func spliceIsSearch(tool j.Value) bool { return strings.HasPrefix(tool.Type(), "web_search") }

// spliceOutSearch leaves out web search. Any other tool is for Bedrock to judge.
func spliceOutSearch(r *hub.Request, body j.Value) (j.Value, error) {
	tools, choice := body.Get("tools"), body.Get("tool_choice")
	if spliceIsSearch(choice) {
		return body, r.OmitHosted(choice.Type(), true)
	}
	if body.Get("web_search_options").Present() {
		if err := r.OmitHosted("web_search", false); err != nil {
			return body, err
		}
		body = body.Delete("web_search_options")
	}
	var search string
	kept := tools.Map(func(_ int, tool j.Value) j.Value {
		if !spliceIsSearch(tool) {
			return tool
		}
		search = tool.Type()
		return j.Value{}
	})
	switch {
	case search == "":
		return body, nil
	case kept.Len() > 0:
		return body.Set("tools", kept), r.OmitHosted(search, false)
	}
	return body.Delete("tools", "tool_choice", "parallel_tool_calls"), r.OmitHosted(search, choice.Text() == "required")
}
