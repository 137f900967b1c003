package converse

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// showPDFImages turns citations on for a request with a PDF, since without them Converse shows the model only its
// text. Citations must be on for all of a request's documents or for none, work only for PDFs and plain text, and
// cannot be combined with an output format.
func showPDFImages(r *hub.Request) (turnedOn bool) {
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
	if !hasPDF || !possible {
		return false
	}
	r.Set("messages", messages)
	r.Changes.Add(hub.RuleAdded, "citations", r.ProtocolCause())
	return true
}

// uncited reads a reply for a caller that did not ask for citations. Each cited passage is a block of its own, even
// within a sentence, so it joins neighbouring text.
type uncited struct {
	hub.ReplyReader
	// inText is set while a text block is open for the caller, and textEnded once the upstream has stopped it.
	inText, textEnded bool
	index             int
}

func (u *uncited) ReadReply(body j.Value) (j.Value, error) {
	message, err := u.ReplyReader.ReadReply(body)
	if err != nil {
		return message, err
	}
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
	return message.Set("content", j.Array(blocks...)), nil
}

func (u *uncited) ReadFrame(frame hub.Frame, emit func(hub.Event) error) error {
	return u.ReplyReader.ReadFrame(frame, func(event hub.Event) error {
		startsText := event.Kind == hub.BlockStart && event.Value.Type() == "text"
		switch {
		case event.Kind == hub.Delta && event.Value.Type() == "citations_delta":
			return nil
		case u.inText && (startsText || event.Kind == hub.BlockStop):
			u.textEnded = !startsText
			return nil
		case u.textEnded:
			u.inText, u.textEnded = false, false
			if err := u.send(hub.Event{Kind: hub.BlockStop}, emit); err != nil {
				return err
			}
		}
		if startsText {
			u.inText, event.Value = true, event.Value.Delete("citations")
		}
		return u.send(event, emit)
	})
}

// send numbers the blocks that are left.
func (u *uncited) send(event hub.Event, emit func(hub.Event) error) error {
	if event.Kind != hub.Finish {
		event.Index = u.index
	}
	if event.Kind == hub.BlockStop {
		u.index++
	}
	return emit(event)
}
