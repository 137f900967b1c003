package rules

import (
	"strings"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// applyToolChanges makes the request's tools those that hold after the conversation's tool_addition and tool_removal
// blocks, where the blocks themselves cannot be sent.
func applyToolChanges(r *hub.Request) error {
	if r.To.SpeaksMessages() && r.To.Model.SystemMessages != v1alpha1.Refused &&
		!r.To.Model.Refuses("messages[].content[type=tool_addition]") && !r.To.Model.Refuses("messages[].content[type=tool_removal]") {
		return nil
	}
	var tools toolSet
	lastChange := -1
	messages := r.Body.Get("messages").Map(func(i int, message j.Value) j.Value {
		before := message.Get("content")
		after := before.Map(func(_ int, block j.Value) j.Value {
			if kind := block.Type(); kind != "tool_addition" && kind != "tool_removal" {
				return block
			}
			if tools.change(r, block) {
				lastChange = i
			}
			return j.Value{}
		})
		return message.Set("content", after)
	})
	if messages.Same(r.Body.Get("messages")) {
		return nil
	}
	r.Set("messages", messages.Map(func(i int, message j.Value) j.Value {
		content := message.Get("content")
		if i < lastChange {
			content = withoutStaleThinking(r, content)
		}
		if content.Kind() == j.KindArray && content.Len() == 0 && !message.Get("output_config").Present() {
			return j.Value{}
		}
		return message.Set("content", content)
	}))
	return tools.offer(r)
}

// withoutStaleThinking removes the thinking of a turn that was answered under other tools. Adaptive models check a
// signature against the tools, and can do without earlier thinking. Those that take a budget do neither.
func withoutStaleThinking(r *hub.Request, content j.Value) j.Value {
	if !r.To.TakesClaudeFields() || r.To.Model.Thinking.Budget != v1alpha1.Refused {
		return content
	}
	return content.Map(func(_ int, block j.Value) j.Value {
		if !strings.HasSuffix(block.Type(), "thinking") {
			return block
		}
		r.Changes.Lose(hub.RuleDropped, "thinking_block", r.To.Model.Source)
		return j.Value{}
	})
}

// toolSet is a request's tools as the conversation changes them. A removed tool keeps its place, since it may return.
type toolSet struct {
	tools   []j.Value
	places  map[string]int
	removed map[int]bool
}

// change applies one block, and reports whether it made a difference.
func (s *toolSet) change(r *hub.Request, block j.Value) bool {
	if s.places == nil {
		s.tools, s.places, s.removed = r.Body.Get("tools").List(), map[string]int{}, map[int]bool{}
		for i, tool := range s.tools {
			s.places[tool.Get("name").Text()] = i
		}
	}
	if block.Get("cache_control").Present() {
		r.Changes.Lose(hub.RuleDropped, "cache_control", r.To.Model.Source)
	}
	named := block.Get("tool")
	definition := named.Get("definition")
	name := definition.Or(named).Get("name").Text()
	place, known := s.places[name]
	if !definition.Present() && (!known || named.Type() != "tool_reference") {
		// It names a tool of an MCP server, or none at all.
		r.Changes.Lose(hub.RuleDropped, block.Type(), r.To.Model.Source)
		return false
	}
	r.Changes.Add(hub.RuleReshaped, block.Type(), r.To.Model.Source)
	if !known {
		place, s.places[name], s.tools = len(s.tools), len(s.tools), append(s.tools, j.Value{})
	}
	before, wasRemoved := s.tools[place], s.removed[place]
	s.removed[place] = block.Type() == "tool_removal"
	if !s.removed[place] {
		s.tools[place] = definition.Or(before).Delete("defer_loading")
	}
	return wasRemoved != s.removed[place] || !before.Same(s.tools[place])
}

// offer writes the tools that are left.
func (s *toolSet) offer(r *hub.Request) error {
	for place, removed := range s.removed {
		if removed {
			s.tools[place] = j.Value{}
		}
	}
	tools, choice := j.Array(s.tools...), r.Body.Get("tool_choice")
	forced, known := s.places[choice.Get("name").Text()]
	if choice.Type() == "any" && tools.Len() == 0 || choice.Type() == "tool" && known && s.removed[forced] {
		return apierror.Invalid("tool_choice: demands a tool that a tool_removal block has taken away")
	}
	r.Set("tools", tools.OmitEmpty())
	if tools.Len() == 0 {
		r.Body = r.Body.Delete("tool_choice")
	}
	return nil
}
