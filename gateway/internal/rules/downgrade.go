package rules

import (
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// downgradeContext takes out the context features for a protocol that has none, or refuses the request. It marks the
// request as downgraded, so that a target that can carry it whole is tried first.
func downgradeContext(r *hub.Request) error {
	lose := func(feature string, needsConsent bool) error {
		if needsConsent && !r.To.Route.Spec.AllowDowngrade {
			failure := r.Uncarried(feature)
			failure.Message += "; give the route an InvokeModel target, or set its allowDowngrade to go without"
			return failure
		}
		r.Downgraded = true
		r.Changes.Lose(hub.RuleDropped, feature, r.ProtocolCause())
		return nil
	}
	for _, edit := range edits(r).Items() {
		feature := "context_management." + edit.Type()
		switch {
		case strings.HasPrefix(edit.Type(), "clear_thinking") && (edit.Get("keep").Text() == "all" || edit.Get("keep").Type() == "all"):
			r.Changes.Add(hub.RuleDropped, feature, r.ProtocolCause()) // it clears nothing
			continue
		case strings.HasPrefix(edit.Type(), "compact"):
			feature = "compaction:" + edit.Type()
		}
		if err := lose(feature, true); err != nil {
			return err
		}
	}
	r.Body = r.Body.Delete("context_management")

	if hasType(r.Body.Get("tools"), "tool_search_tool") {
		if err := lose("tool_search", true); err != nil {
			return err
		}
	}
	if loadAllTools(r) {
		// The model can do all that it could before, at the price of a longer prompt.
		return lose("tools[].defer_loading", false)
	}
	return nil
}

// loadAllTools sends every tool up front, and takes the traces of searching out of the history.
func loadAllTools(r *hub.Request) (deferred bool) {
	r.Set("tools", r.Body.Get("tools").Map(func(_ int, tool j.Value) j.Value {
		if strings.HasPrefix(tool.Type(), "tool_search_tool") {
			return j.Value{}
		}
		deferred = deferred || tool.Get("defer_loading").True()
		return tool.Delete("defer_loading")
	}))
	reference := func(_ int, part j.Value) j.Value {
		if part.Type() != "tool_reference" {
			return part
		}
		deferred = true
		return hub.Text(j.Concat(j.String("This tool is available: "), part.Get("tool_name")))
	}
	r.MapBlocks(func(block j.Value) j.Value {
		switch kind := block.Type(); {
		case kind == "tool_result":
			return block.Set("content", block.Get("content").Map(reference))
		case kind == "tool_search_tool_result", kind == "server_tool_use" && strings.HasPrefix(block.Get("name").Text(), "tool_search"):
			deferred = true
			return j.Value{}
		}
		return block
	})
	return deferred
}
