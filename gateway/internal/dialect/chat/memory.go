package chat

import "github.com/outcrop-dev/outcrop/gateway/internal/hub"

// Passes implements hub.PassingWriter. Only thinking, and the call of a custom tool, wait for the end of their block.
func (w *writer) Passes(event hub.Event) bool {
	kind := event.Value.Type()
	return kind == "text" || kind == "text_delta" || kind == "input_json_delta" && !w.open.custom.Exists()
}
