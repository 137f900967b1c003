package rules

import (
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// separateReasoning makes thinking of the reasoning that a model writes in tags at the start of its text.
func separateReasoning(r *hub.Request) {
	tag := r.To.Model.Replies.ReasoningTag
	if tag == "" || r.Call.Count || !r.CanFilterReply() {
		return
	}
	if r.Translation == nil {
		r.Changes.Add(hub.RuleReshaped, "reasoning_tags", r.To.Model.Source)
	}
	r.EditReply(&taggedReasoning{scanner: tagScanner{opening: "<" + tag + ">", closing: "</" + tag + ">"}})
}

// tagScanner divides a text that comes in pieces into reasoning and answer. Some models put each piece of their
// reasoning in tags of its own. Once the answer has begun, a tag is only text.
type tagScanner struct {
	opening, closing          string
	inside, tagged, answering bool
	// held may be the start of a tag, or the space before one.
	held string
}

// maxLeadingSpace bounds what is held back in wait for a first tag.
const maxLeadingSpace = 256

func (s *tagScanner) scan(piece string) (reasoning, answer string) {
	var found strings.Builder
	text := s.held + piece
	s.held = ""
	for !s.answering {
		if s.inside {
			before, after, closed := strings.Cut(text, s.closing)
			if start := strings.LastIndexByte(text, '<'); !closed && start >= 0 && strings.HasPrefix(s.closing, text[start:]) {
				before, s.held = text[:start], text[start:]
			}
			found.WriteString(before)
			if !closed {
				return found.String(), ""
			}
			text, s.inside = after, false
		}
		visible := strings.TrimLeft(text, " \t\r\n")
		if s.tagged {
			text = visible
		}
		switch {
		case len(text)-len(visible) > maxLeadingSpace:
			s.answering = true
		case strings.HasPrefix(visible, s.opening):
			text, s.inside, s.tagged = visible[len(s.opening):], true, true
		case strings.HasPrefix(s.opening, visible):
			s.held = text
			return found.String(), ""
		default:
			s.answering = true
		}
	}
	return found.String(), text
}

// flush gives up the wait for the rest of a tag.
func (s *tagScanner) flush() (reasoning, answer string) {
	held := s.held
	s.held = ""
	if s.inside {
		return held, ""
	}
	return "", held
}

// taggedReasoning splits a text block into a thinking block and a text block, either of which may be missing.
type taggedReasoning struct {
	scanner tagScanner
	// splitting is set inside a text block that began before the answer did.
	splitting bool
	// open is the type of the block that the caller is being sent in its place.
	open string
}

func (f *taggedReasoning) EditEvent(event hub.Event, emit func(hub.Event) error) error {
	switch {
	case event.Kind == hub.BlockStart && event.Value.Type() == "text" && !f.scanner.answering:
		f.splitting = true
		return nil
	case !f.splitting:
	case event.Kind == hub.Delta && event.Value.Type() == "text_delta":
		reasoning, answer := f.scanner.scan(event.Value.Get("text").Text())
		return f.send(reasoning, answer, emit)
	case event.Kind == hub.Delta: // a citation
		if err := f.enter(emptyAnswer, emit); err != nil {
			return err
		}
	case event.Kind == hub.BlockStop:
		f.splitting = false
		reasoning, answer := f.scanner.flush()
		if err := f.send(reasoning, answer, emit); err != nil {
			return err
		}
		return f.leave(emit)
	}
	return emit(event)
}

var emptyThinking, emptyAnswer = hub.Thinking(j.Value{}, j.Value{}), hub.Text(j.String(""))

func (f *taggedReasoning) send(reasoning, answer string, emit func(hub.Event) error) error {
	if err := f.extend(emptyThinking, reasoning, emit); err != nil {
		return err
	}
	return f.extend(emptyAnswer, answer, emit)
}

func (f *taggedReasoning) extend(block j.Value, text string, emit func(hub.Event) error) error {
	if text == "" {
		return nil
	}
	if err := f.enter(block, emit); err != nil {
		return err
	}
	return emit(hub.Event{Kind: hub.Delta, Value: j.Typed(f.open+"_delta", j.Field(f.open, j.String(text)))})
}

func (f *taggedReasoning) enter(block j.Value, emit func(hub.Event) error) error {
	if f.open == block.Type() {
		return nil
	}
	if err := f.leave(emit); err != nil {
		return err
	}
	f.open = block.Type()
	return emit(hub.Event{Kind: hub.BlockStart, Value: block})
}

func (f *taggedReasoning) leave(emit func(hub.Event) error) error {
	if f.open == "" {
		return nil
	}
	f.open = ""
	return emit(hub.Event{Kind: hub.BlockStop})
}
