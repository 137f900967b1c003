package openai

import (
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// SpliceParameters shows rules a body's output cap, samplers and effort, and writes back those that adapt changed.
// Limit is the dialect's name for the cap, and effort is its path to the effort.
func SpliceParameters(r *hub.Request, body j.Value, adapt func() error, limit string, effort ...string) (j.Value, error) {
	before := j.Object(j.Field("max_tokens", body.Get(limit).OmitNull()),
		j.Field("temperature", body.Get("temperature").OmitNull()), j.Field("top_p", body.Get("top_p").OmitNull()),
		j.Field("output_config", j.Object(j.Field("effort", body.Get(effort...).OmitNull())).OmitEmpty()))
	r.Body = before
	if err := adapt(); err != nil {
		return body, err
	}
	for _, names := range [...][2]string{{limit, "max_tokens"}, {"temperature", "temperature"}, {"top_p", "top_p"}} {
		if now := r.Body.Get(names[1]); !now.Same(before.Get(names[1])) {
			body = body.Set(names[0], now)
		}
	}
	if now := r.Body.Get("output_config", "effort"); !now.Same(before.Get("output_config", "effort")) {
		body = setPath(body, effort, now)
	}
	return body, nil
}

// setPath removes an inner object that the edit leaves empty.
func setPath(object j.Value, path []string, value j.Value) j.Value {
	if len(path) > 1 {
		value = setPath(object.Get(path[0]), path[1:], value).OmitEmpty()
	}
	return object.Set(path[0], value)
}

// IsSearch reports whether a tool, or a choice of one, is web search.
func IsSearch(tool j.Value) bool { return strings.HasPrefix(tool.Type(), "web_search") }

// WithoutSearch removes web search from a list of tools, and gives the type of the last one removed.
func WithoutSearch(tools j.Value) (kept j.Value, search string) {
	kept = tools.Map(func(_ int, tool j.Value) j.Value {
		if !IsSearch(tool) {
			return tool
		}
		search = tool.Type()
		return j.Value{}
	})
	return kept, search
}
