package rules

import (
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
	"github.com/outcrop-dev/outcrop/gateway/internal/shape"
)

// fitFields removes the fields that the model refuses, and adds the betas that the others need. Paths start at the
// top of the body, so that a tool's input or schema is never taken for a protocol field.
func fitFields(r *hub.Request) {
	for _, gate := range r.To.Model.Gates {
		if slices.ContainsFunc(gate.Betas, func(name string) bool { return slices.Contains(r.Betas, name) }) {
			continue
		}
		var removed shape.Removal
		stripped := removed.Without(r.Body, gate.Path)
		switch {
		case stripped.Same(r.Body):
			continue
		case len(gate.Betas) > 0:
			addBeta(r, gate.Betas[0])
			continue
		case !removed.Meaningful:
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
