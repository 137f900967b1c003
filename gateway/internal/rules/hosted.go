package rules

import (
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// hostedTools start the types of the tools that Anthropic runs and Bedrock does not.
var hostedTools = []string{"web_search_", "web_fetch_", "code_execution_", "advisor_"}

// omitHostedTools lets a turn go on without a tool that was merely on offer.
func omitHostedTools(r *hub.Request) (err error) {
	offered, choice := r.Body.Get("tools"), r.Body.Get("tool_choice")
	var last string
	kept := offered.Map(func(_ int, tool j.Value) j.Value {
		kind := tool.Type()
		if kind == "" || !slices.ContainsFunc(hostedTools, func(prefix string) bool { return strings.HasPrefix(kind, prefix) }) {
			return tool
		}
		last = kind
		if err == nil {
			err = r.OmitHosted(kind, choice.Type() == "tool" && choice.Get("name").Text() == tool.Get("name").Text())
		}
		return j.Value{}
	})
	if err != nil || kept.Same(offered) {
		return err
	}
	r.Set("tools", kept.OmitEmpty())
	if kept.Len() == 0 {
		r.Body = r.Body.Delete("tool_choice")
		return r.OmitHosted(last, choice.Type() == "any")
	}
	return nil
}
