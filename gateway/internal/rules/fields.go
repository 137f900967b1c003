package rules

import (
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

// fitFields removes the fields that the model refuses, and adds the betas that the others need. Paths start at the
// top of the body, so that a tool's input or schema is never taken for a protocol field.
func fitFields(r *hub.Request) {
	for _, gate := range r.To.Model.Gates {
		if slices.ContainsFunc(gate.Betas, func(name string) bool { return slices.Contains(r.Betas, name) }) {
			continue
		}
		var removed removal
		stripped := removed.without(r.Body, gate.Path)
		switch {
		case stripped.Same(r.Body):
			continue
		case len(gate.Betas) > 0:
			addBeta(r, gate.Betas[0])
			continue
		case !removed.meaningful:
			r.Changes.Add(hub.RuleDropped, gate.Field, r.To.Model.Source)
		case gate.Field == "cache_control":
			stripped = markLastBlock(stripped, r.Body.Get("cache_control"))
			r.Changes.Add(hub.RuleReshaped, gate.Field, r.To.Model.Source)
		default:
			r.Changes.Lose(hub.RuleDropped, gate.Field, r.To.Model.Source)
			r.Downgraded = r.Downgraded || gate.Path[0].Name == "context_management" || gate.Field == "compaction"
		}
		if gate.Path[0].Name == "messages" {
			stripped = stripped.Set("messages", stripped.Get("messages").Map(mendMessage))
		}
		r.Body = stripped
	}
}

// removal notes whether anything that it took out asked for something, which null and false do not.
type removal struct{ meaningful bool }

// without removes what a path points at, and any object or list that this leaves empty.
func (m *removal) without(object j.Value, path []catalog.Step) j.Value {
	step, rest := path[0], path[1:]
	before := object.Get(step.Name)
	if !before.Exists() || step.Equals != "" && before.Text() != step.Equals {
		return object
	}
	inside := func(value j.Value) j.Value {
		if len(rest) == 0 {
			m.meaningful = m.meaningful || value.Present() && (value.Kind() != j.KindBool || value.True())
			return j.Value{}
		}
		return m.without(value, rest)
	}
	var after j.Value
	if step.Each {
		after = before.Map(func(_ int, item j.Value) j.Value {
			if step.Type != "" && !strings.HasPrefix(item.Type(), step.Type) {
				return item
			}
			return inside(item)
		})
	} else {
		after = inside(before)
	}
	if after.Same(before) {
		return object
	}
	return object.Set(step.Name, after.OmitEmpty())
}

// mendMessage removes a message that was only there to carry what is gone. One that still sets an effort stays.
func mendMessage(_ int, message j.Value) j.Value {
	content := message.Get("content")
	switch {
	case content.OmitEmpty().Exists(), content.Exists() && hub.Role(message) != "system":
		return message
	case message.Get("output_config").Present():
		return message.Set("content", content.Or(j.Array()))
	}
	return j.Value{}
}

// markLastBlock puts a cache marker on the conversation's last block that can hold one, unless it has its own.
func markLastBlock(body, marker j.Value) j.Value {
	messages := body.Get("messages")
	for i := messages.Len() - 1; i >= 0; i-- {
		blocks := hub.Blocks(messages.At(i).Get("content"))
		for k := blocks.Len() - 1; k >= 0; k-- {
			block := blocks.At(k)
			if strings.HasSuffix(block.Type(), "thinking") || block.Type() == "text" && block.Get("text").Blank() {
				continue
			}
			block = block.Set("cache_control", block.Get("cache_control").Or(marker))
			return body.Set("messages", messages.SetAt(i, messages.At(i).Set("content", blocks.SetAt(k, block))))
		}
	}
	return body
}
