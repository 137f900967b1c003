package openai

import (
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Sequencer turns pieces of a streamed reply, which may interleave, into blocks that follow one another. The first
// unfinished block streams as it comes, and later ones wait for it. It keeps its first error.
type Sequencer struct {
	Model j.Value

	emit     func(hub.Event) error
	err      error
	finished bool
	// queue holds the blocks not yet stopped, and index is the number of the first.
	queue []*queuedBlock
	index int
	// calls are by the upstream's index.
	calls map[int]*queuedBlock
	held  int
}

type queuedBlock struct {
	kind *blockKind
	// held is content that waits for the block's turn.
	held           []byte
	signature      string
	started, ended bool

	id, name  string
	arguments objectScanner
	// whole is a block that takes no deltas.
	whole j.Value
}

type blockKind struct{ delta, field string }

var (
	textKind     = &blockKind{"text_delta", "text"}
	thinkingKind = &blockKind{"thinking_delta", "thinking"}
	callKind     = &blockKind{"input_json_delta", "partial_json"}
	wholeKind    = &blockKind{}
)

// Both are far above any real reply.
const (
	maxHeldBytes = 16 << 20
	maxBlocks    = 1 << 14
)

// Begin comes before each frame's pieces, and reports whether the reply is still open.
func (s *Sequencer) Begin(emit func(hub.Event) error) bool {
	first := s.emit == nil
	if s.emit = emit; first {
		s.send(hub.Start, hub.Reply(s.Model, j.Array()))
	}
	return !s.finished
}

// Err is the first failure.
func (s *Sequencer) Err() error { return s.err }

// Fail keeps an error, if it is the first. Nothing is emitted after one.
func (s *Sequencer) Fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// Text adds to the answer.
func (s *Sequencer) Text(text j.Value) {
	if HasText(text) {
		s.extend(s.last(textKind), text)
	}
}

// Thinking adds to the reasoning.
func (s *Sequencer) Thinking(text j.Value) {
	if HasText(text) {
		s.extend(s.last(thinkingKind), text)
	}
}

// EndText ends the text or reasoning under way. A signature makes a thinking block even of no text.
func (s *Sequencer) EndText(signature j.Value) {
	if signature.Exists() {
		s.last(thinkingKind).signature = s.keep(signature)
	}
	s.endText()
	s.advance()
}

// Whole adds a block that takes no deltas.
func (s *Sequencer) Whole(block j.Value) {
	queued := s.push(wholeKind)
	queued.whole, queued.ended = block, true
	s.advance()
}

// Call adds to the call at an index. Any value may be absent. A new id starts a new call, as some servers number
// every call zero.
func (s *Sequencer) Call(index int, id, name, arguments j.Value) {
	call := s.calls[index]
	if call == nil || call.id != "" && HasText(id) && id.Text() != call.id && HasText(name) {
		if s.calls == nil {
			s.calls = map[int]*queuedBlock{}
		}
		call = s.push(callKind)
		s.calls[index] = call
	}
	if call.id == "" {
		call.id = s.keep(id)
	}
	if call.name == "" {
		call.name = s.keep(name)
	}
	switch {
	case arguments.Present() && arguments.Kind() != j.KindString, call.ended && !arguments.Blank():
		s.Fail(malformedCall())
	case call.ended || !HasText(arguments):
		s.advance()
	default:
		call.ended = call.arguments.scan(arguments.Text())
		s.extend(call, arguments)
	}
}

// EndCall says that the call at an index has no more arguments to come.
func (s *Sequencer) EndCall(index int) {
	if call := s.calls[index]; call != nil {
		call.ended = true
		s.advance()
	}
}

// Finish ends the reply, at the upstream's success marker.
func (s *Sequencer) Finish(outcome Outcome) {
	for _, block := range s.queue {
		block.ended = true
		if block.kind == callKind && (block.name == "" || block.arguments.broken() && !outcome.cut()) {
			s.Fail(malformedCall())
		}
	}
	s.finished = true
	s.advance()
	s.index = 0
	s.send(hub.Finish, outcome.end(j.Object(), len(s.calls) > 0))
}

func (s *Sequencer) last(kind *blockKind) *queuedBlock {
	if n := len(s.queue); n > 0 && s.queue[n-1].kind == kind && !s.queue[n-1].ended {
		return s.queue[n-1]
	}
	return s.push(kind)
}

func (s *Sequencer) endText() {
	if n := len(s.queue); n > 0 && s.queue[n-1].kind != callKind {
		s.queue[n-1].ended = true
	}
}

func (s *Sequencer) push(kind *blockKind) *queuedBlock {
	s.endText()
	block := &queuedBlock{kind: kind}
	if s.queue = append(s.queue, block); s.index+len(s.queue) > maxBlocks {
		s.Fail(apierror.Untranslatable("it has too many blocks"))
	}
	return block
}

// keep copies text out of its frame.
func (s *Sequencer) keep(value j.Value) string {
	text := strings.Clone(value.Text())
	if s.held += len(text); s.held > maxHeldBytes {
		s.Fail(apierror.Untranslatable("too much of it came out of order"))
	}
	return text
}

func (s *Sequencer) extend(block *queuedBlock, piece j.Value) {
	if block.started {
		s.delta(block.kind, piece)
	} else {
		block.held = append(block.held, s.keep(piece)...)
	}
	s.advance()
}

// advance emits all that no unfinished block stands before.
func (s *Sequencer) advance() {
	for ; len(s.queue) > 0; s.queue, s.index = s.queue[1:], s.index+1 {
		block := s.queue[0]
		if block.kind == callKind && block.name == "" {
			return
		}
		if !block.started {
			s.start(block)
		}
		switch {
		case !block.ended:
			return
		case block.signature != "":
			s.send(hub.Delta, j.Typed("signature_delta", j.Field("signature", j.String(block.signature))))
		case block.kind == callKind && !block.arguments.begun:
			s.delta(callKind, j.String("{}"))
		case block.arguments.broken() && !s.finished:
			return // a client would run a call that is stopped, so wait to learn whether the reply was cut
		}
		s.send(hub.BlockStop, j.Value{})
	}
}

func (s *Sequencer) start(block *queuedBlock) {
	switch block.kind {
	case textKind:
		s.send(hub.BlockStart, hub.Text(j.String("")))
	case wholeKind:
		s.send(hub.BlockStart, block.whole)
	case thinkingKind:
		s.send(hub.BlockStart, hub.Thinking(j.Value{}, j.Value{}))
	default:
		s.send(hub.BlockStart, toolUseBlock(j.String(block.id), j.String(block.name), j.Object()))
	}
	if len(block.held) > 0 {
		s.delta(block.kind, j.String(string(block.held)))
	}
	block.started, block.held = true, nil
}

func (s *Sequencer) delta(kind *blockKind, piece j.Value) {
	s.send(hub.Delta, j.Typed(kind.delta, j.Field(kind.field, piece)))
}

func (s *Sequencer) send(kind hub.EventKind, value j.Value) {
	if s.err == nil {
		s.err = s.emit(hub.Event{Kind: kind, Index: s.index, Value: value})
	}
}
