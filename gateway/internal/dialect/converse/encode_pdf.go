package converse

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// showPDFImages turns citations on for a request with a PDF, since without them Converse shows the model only its
// text. The caller did not ask for citations, so they are taken out of the reply. Citations must be on for all of a
// request's documents or for none, work only for PDFs and plain text, and cannot be combined with an output format.
func showPDFImages(r *hub.Request) {
	hasPDF, possible := false, !r.Body.Get("output_config", "format").Present()
	var cite func(int, j.Value) j.Value
	cite = func(_ int, block j.Value) j.Value {
		switch block.Type() {
		case "tool_result":
			return block.Set("content", block.Get("content").Map(cite))
		case "search_result":
			possible = possible && !block.Get("citations", "enabled").True()
		case "document":
			mediaType := block.Get("source", "media_type").Text()
			isPDF := mediaType == documentTypes["pdf"]
			hasPDF = hasPDF || isPDF
			possible = possible && !block.Get("citations", "enabled").True() && (isPDF || mediaType == "" || mediaType == documentTypes["txt"])
			return block.Set("citations", block.Get("citations").Set("enabled", j.Bool(true)))
		}
		return block
	}
	messages := r.Body.Get("messages").Map(func(_ int, message j.Value) j.Value {
		return message.Set("content", message.Get("content").Map(cite))
	})
	if hasPDF && possible {
		r.Set("messages", messages)
		r.Changes.Add(hub.RuleAdded, "citations", r.ProtocolCause())
		r.FilterReply(&uncited{})
	}
}

// uncited folds a reply with citations back into plain text.
type uncited struct{}

func (*uncited) FilterReply(message j.Value) j.Value {
	var blocks, run []j.Value
	endRun := func() {
		if len(run) > 0 {
			blocks, run = append(blocks, hub.Text(j.Concat(run...))), nil
		}
	}
	for _, block := range message.Get("content").Items() {
		if block.Type() == "text" {
			run = append(run, block.Get("text"))
			continue
		}
		endRun()
		blocks = append(blocks, block)
	}
	endRun()
	return message.Set("content", j.Array(blocks...))
}

func (*uncited) FilterEvent(event hub.Event) hub.Event {
	if event.Kind == hub.Delta && event.Value.Type() == "citations_delta" {
		return hub.Event{}
	}
	if event.Kind == hub.BlockStart {
		event.Value = event.Value.Delete("citations")
	}
	return event
}
