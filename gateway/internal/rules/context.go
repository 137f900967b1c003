package rules

import (
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// The context edits that a route can turn on.
const (
	clearToolUses = "clear_tool_uses_20250919"
	compact       = "compact_20260112"
)

func isContextBeta(name string) bool {
	return strings.HasPrefix(name, "compact-") || strings.HasPrefix(name, "context-management-") || strings.HasPrefix(name, "tool-search-tool-")
}

// fitContextManagement sees to compaction, context edits and tool search, which only the Messages dialect has.
func fitContextManagement(r *hub.Request) error {
	if !r.To.SpeaksMessages() {
		if err := downgradeContext(r); err != nil {
			return err
		}
	} else if feature := replyFeature(r); feature != "" && r.Translation != nil {
		return hub.Invalid("%s: its results cannot be carried back in this API; use /v1/messages or InvokeModel", feature)
	}
	addRouteEdits(r)
	// The block that compaction made needs its beta on every later turn.
	if block := findBlock(r, "compaction"); block.Exists() && !slices.ContainsFunc(r.Betas, func(name string) bool { return strings.HasPrefix(name, "compact-") }) {
		if block.Get("signature").Present() {
			addBeta(r, "compact-2026-09-04")
		} else {
			addBeta(r, "compact-2026-01-12")
		}
	}
	return nil
}

// replyFeature names a feature in use whose reply has blocks of its own.
func replyFeature(r *hub.Request) string {
	switch {
	case r.Body.Get("compaction").Present() || hasType(edits(r), "compact"):
		return "compaction"
	case hasType(r.Body.Get("tools"), "tool_search_tool"):
		return "tool search"
	}
	return ""
}

// addRouteEdits turns on the route's edits, each unless the caller has its own of that kind.
func addRouteEdits(r *hub.Request) {
	wanted := r.To.Route.Spec.ContextManagement
	// Compaction on demand cannot be combined with any edit.
	if wanted == nil || r.Body.Get("compaction").Present() {
		return
	}
	add := func(kind, family string, possible bool, fields ...j.Member) {
		switch {
		case hasType(edits(r), family):
		case !possible || !r.To.SpeaksMessages():
			r.Changes.Add(hub.RuleSkipped, kind, routeCause(r))
		default:
			r.Set("context_management", r.Body.Get("context_management").Set("edits", edits(r).Append(j.Typed(kind, fields...))))
			r.Changes.Add(hub.RuleAdded, kind, routeCause(r))
		}
	}
	if clearing := wanted.ClearToolResults; clearing != nil {
		add(clearToolUses, "clear_tool_uses", true,
			j.Field("trigger", amount("input_tokens", clearing.TriggerTokens)), j.Field("keep", amount("tool_uses", clearing.Keep)))
	}
	if compaction := wanted.Compaction; compaction != nil {
		// A caller of another dialect could not send the block back, and would pay for a new summary on every turn.
		possible := r.Translation == nil && !refuses(r, "context_management.edits[type="+compact+"]")
		add(compact, "compact", possible, j.Field("trigger", amount("input_tokens", compaction.TriggerTokens)))
	}
}

func amount(unit string, n int32) j.Value {
	if n == 0 {
		return j.Value{}
	}
	return j.Typed(unit, j.Field("value", j.Int(int(n))))
}

func edits(r *hub.Request) j.Value { return r.Body.Get("context_management", "edits") }

// removeEdits removes the edits whose type has a prefix, and reports whether there were any.
func removeEdits(r *hub.Request, prefix string) bool {
	if !hasType(edits(r), prefix) {
		return false
	}
	kept := edits(r).Map(func(_ int, edit j.Value) j.Value {
		if strings.HasPrefix(edit.Type(), prefix) {
			return j.Value{}
		}
		return edit
	})
	r.Set("context_management", r.Body.Get("context_management").Set("edits", kept.OmitEmpty()).OmitEmpty())
	return true
}

func hasType(list j.Value, prefix string) bool {
	for _, item := range list.Items() {
		if strings.HasPrefix(item.Type(), prefix) {
			return true
		}
	}
	return false
}

func findBlock(r *hub.Request, kind string) j.Value {
	for _, message := range r.Body.Get("messages").Items() {
		for _, block := range message.Get("content").Items() {
			if block.Type() == kind {
				return block
			}
		}
	}
	return j.Value{}
}
