package rules

import (
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
)

// removeCallMarkup takes out what a model leaves of its own notation when it calls a tool.
func removeCallMarkup(r *hub.Request) {
	markup := r.To.Model.Replies.CallMarkup
	if markup == "" || r.Body.Get("tools").Len() == 0 || r.Call.Count || !r.CanFilterReply() {
		return
	}
	r.Changes.Add(hub.RuleReshaped, "call_markup", r.To.Model.Source)
	r.EditReply(&markupRemover{markup: markup})
}

// markupRemover holds back the end of a text for as long as that may be the markup. Anywhere else it is only text.
type markupRemover struct {
	markup, held string
	inText       bool
	// text writes the block, and leaves it out if nothing remains of it.
	text stopper
}

func (m *markupRemover) EditEvent(event hub.Event, emit func(hub.Event) error) error {
	switch {
	case event.Kind == hub.BlockStart && event.Value.Type() == "text":
		m.inText = true
	case !m.inText:
	case event.Kind == hub.BlockStop:
		rest := m.held
		m.inText, m.held = false, ""
		if strings.TrimLeft(rest, "\n") == m.markup {
			rest = ""
		}
		return m.text.endBlock(rest, emit)
	case event.Value.Type() == "text_delta":
		text := m.held + event.Value.Get("text").Text()
		start := max(len(text)-len(m.markup), 0)
		for !strings.HasPrefix(m.markup, text[start:]) {
			start++
		}
		// The blank line before the markup belongs to it.
		start = max(len(strings.TrimRight(text[:start], "\n")), start-len("\n\n"))
		m.held = strings.Clone(text[start:])
		return m.text.scan(text[:start], emit)
	}
	return m.text.EditEvent(event, emit)
}
