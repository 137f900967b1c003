package rules

import (
	"strings"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

const (
	// maxChatStops is the most that Chat Completions takes.
	maxChatStops = 4
	// These bound the work that each piece of a reply costs.
	maxOwnStops, maxStopLength = 64, 1024
)

// fitStops takes out the stop sequences that cannot be sent, and applies them to the reply.
func fitStops(r *hub.Request) error {
	asked, model := r.Body.Get("stop_sequences"), r.To.Model
	room, cause := asked.Len(), model.Source
	switch {
	case model.StopSequences == v1alpha1.Refused:
		room = 0
	case r.To.Protocol == v1alpha1.ProtocolResponses:
		room, cause = 0, r.ProtocolCause()
	case r.To.Protocol == v1alpha1.ProtocolChatCompletions && r.Translation != nil && room > maxChatStops:
		room, cause = maxChatStops, r.ProtocolCause()
	}
	var own []string
	var tooLong bool
	sent := asked.Map(func(_ int, stop j.Value) j.Value {
		if stop.Kind() != j.KindString || room > 0 && (model.BlankStopSequences != v1alpha1.Refused || !stop.Blank()) {
			room--
			return stop
		}
		if text := stop.Text(); text != "" && len(own) <= maxOwnStops {
			own, tooLong = append(own, strings.Clone(text)), tooLong || len(text) > maxStopLength
			r.Keep(text)
		}
		return j.Value{}
	})
	switch {
	case sent.Same(asked):
		return nil
	case len(own) > maxOwnStops || tooLong:
		return apierror.Invalid("stop_sequences: %s does not take these, and Outcrop applies at most %d itself, each of up to %d bytes",
			r.To.ModelName(), maxOwnStops, maxStopLength)
	}
	r.Set("stop_sequences", sent.OmitEmpty())
	r.Changes.Add(hub.RuleReshaped, "stop_sequences", cause)
	if len(own) > 0 {
		r.EditReply(&stopper{stops: own})
	}
	return nil
}

// stopper ends a reply's content at the first stop sequence in its text. The rest is still read, for its usage.
type stopper struct {
	stops []string
	// matched is the sequence that ended the content.
	matched string
	inText  bool
	// start waits for its block's first text, since a block that is left empty could not be sent back to a model.
	start j.Value
	// held is the end of the text so far, if that may be the start of a sequence.
	held string
}

func (s *stopper) EditEvent(event hub.Event, emit func(hub.Event) error) error {
	switch {
	case event.Kind == hub.Finish:
		if s.matched != "" && hub.StopReason(event.Value) != "refusal" {
			event.Value = event.Value.Set("stop_reason", j.String("stop_sequence")).Set("stop_sequence", j.String(s.matched))
		}
	case s.matched != "":
		return nil
	case event.Kind == hub.BlockStart && event.Value.Type() == "text":
		s.inText, s.start = true, event.Value
		return nil
	case !s.inText:
	case event.Kind == hub.BlockStop:
		return s.endBlock(s.held, emit)
	case event.Value.Type() == "text_delta":
		return s.scan(s.held+event.Value.Get("text").Text(), emit)
	default:
		return s.send(event, emit)
	}
	return emit(event)
}

func (s *stopper) scan(text string, emit func(hub.Event) error) error {
	// A model would have stopped at the sequence that is complete first.
	begin, end := 0, len(text)+1
	for _, stop := range s.stops {
		if i := strings.Index(text, stop); i >= 0 && (i+len(stop) < end || i+len(stop) == end && i < begin) {
			s.matched, begin, end = stop, i, i+len(stop)
		}
	}
	if s.matched != "" {
		return s.endBlock(text[:begin], emit)
	}
	safe := len(text)
	for _, stop := range s.stops {
		for i := max(len(text)-len(stop)+1, 0); i < safe; i++ {
			if strings.HasPrefix(stop, text[i:]) {
				safe = i
			}
		}
	}
	s.held = strings.Clone(text[safe:])
	if safe == 0 {
		return nil
	}
	return s.send(hub.TextDelta(j.String(text[:safe])), emit)
}

// send emits a delta, after its block's start if that is still waiting.
func (s *stopper) send(delta hub.Event, emit func(hub.Event) error) error {
	if start := s.start; start.Exists() {
		s.start = j.Value{}
		if err := emit(hub.Event{Kind: hub.BlockStart, Value: start}); err != nil {
			return err
		}
	}
	return emit(delta)
}

func (s *stopper) endBlock(text string, emit func(hub.Event) error) error {
	s.inText, s.held = false, ""
	if text != "" {
		if err := s.send(hub.TextDelta(j.String(text)), emit); err != nil {
			return err
		}
	}
	if s.start.Exists() {
		return nil
	}
	return emit(hub.Event{Kind: hub.BlockStop})
}
