package responses

import (
	"slices"

	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Recode implements hub.Dialect.
func (Dialect) Recode(r *hub.Request) (hub.ReplyReader, hub.ReplyWriter, error) {
	w := newWriter(r, nil)
	w.original = &original{calls: map[string]j.Value{}}
	return &reader{blocks: openai.Sequencer{Model: j.String(r.Call.Model)}, original: w.original}, w, nil
}

// original is what the hub does not hold of a reply that goes to a caller of its own dialect: ids, phases,
// namespaces and the like. The reader fills it and the writer draws on it. It is nil for any other caller.
type original struct {
	response j.Value
	// messages are the items whose text the writer has not reached yet, and calls are by call_id.
	messages []j.Value
	calls    map[string]j.Value
}

// note keeps an item whose content goes through the hub.
func (o *original) note(item j.Value) {
	switch {
	case o == nil:
	case item.Type() == "message":
		o.messages = append(o.messages, item)
	case item.Type() == "function_call", item.Type() == "custom_tool_call":
		o.calls[item.Get("call_id").Text()] = item
	}
}

// passes reports whether an item goes to the caller whole. Reasoning does, since the upstream takes it back only so.
func (o *original) passes(item j.Value) bool {
	return o != nil && !slices.Contains([]string{"message", "function_call", "custom_tool_call"}, item.Type())
}

// itemOf is the item that a block came from, if any. It must be asked once for each block, in order.
func (o *original) itemOf(block j.Value) (item j.Value) {
	switch {
	case o == nil:
	case block.Type() == "tool_use":
		item = o.calls[block.Get("id").Text()]
	case block.Type() == "text" && len(o.messages) > 0:
		item, o.messages = o.messages[0], o.messages[1:]
	}
	return item
}

// restore adds to a written item what only its source has.
func restore(item, source j.Value) j.Value {
	for name, value := range source.Fields() {
		if name == "id" || !item.Get(name).Exists() {
			item = item.Set(name, value)
		}
	}
	return item
}
