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
		stripped := without(r.Body, gate.Path)
		switch {
		case stripped.Same(r.Body):
		case len(gate.Betas) > 0:
			addBeta(r, gate.Betas[0])
		case gate.Field == "cache_control":
			markLastBlock(r, r.Body.Get("cache_control"))
			r.Body = r.Body.Delete("cache_control")
			r.Changes.Add(hub.RuleReshaped, gate.Field, r.To.Model.Source)
		default:
			r.Body = stripped
			r.Changes.Lose(hub.RuleDropped, gate.Field, r.To.Model.Source)
			dropEmptySystemMessages(r)
		}
	}
}

func refuses(r *hub.Request, field string) bool {
	return slices.ContainsFunc(r.To.Model.Gates, func(gate catalog.Gate) bool { return gate.Field == field && len(gate.Betas) == 0 })
}

// without removes what a path points at, and any object or list that this leaves empty.
func without(object j.Value, path []catalog.Step) j.Value {
	step, rest := path[0], path[1:]
	before := object.Get(step.Name)
	if !before.Exists() || step.Equals != "" && before.Text() != step.Equals {
		return object
	}
	inside := func(value j.Value) j.Value {
		if len(rest) == 0 {
			return j.Value{}
		}
		return without(value, rest)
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

// dropEmptySystemMessages removes those that were only there to carry a field that is gone.
func dropEmptySystemMessages(r *hub.Request) {
	r.Set("messages", r.Body.Get("messages").Map(func(_ int, message j.Value) j.Value {
		if hub.Role(message) == "system" && !message.Get("content").OmitEmpty().Exists() && !message.Get("output_config").Present() {
			return j.Value{}
		}
		return message
	}))
}

// markLastBlock puts a cache marker on the conversation's last block that can hold one, unless it has its own.
func markLastBlock(r *hub.Request, marker j.Value) {
	messages := r.Body.Get("messages")
	for i := messages.Len() - 1; i >= 0; i-- {
		blocks := hub.Blocks(messages.At(i).Get("content"))
		for k := blocks.Len() - 1; k >= 0; k-- {
			block := blocks.At(k)
			if strings.HasSuffix(block.Type(), "thinking") || block.Type() == "text" && block.Get("text").Blank() {
				continue
			}
			block = block.Set("cache_control", block.Get("cache_control").Or(marker))
			r.Set("messages", messages.SetAt(i, messages.At(i).Set("content", blocks.SetAt(k, block))))
			return
		}
	}
}
