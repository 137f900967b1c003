package messages

import (
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// blockOrder checks that a stream's blocks follow one another and that each delta is inside its own. Writers rely on
// both, and would otherwise drop or misplace content.
type blockOrder struct {
	// open is the type of the open block, or empty between blocks, and index is the upstream's number for it.
	open  string
	index int
	// stopped counts the blocks before it.
	stopped int
	// guarded is set once a guardrail has intervened. Bedrock then adds its text with no regard for the blocks so far.
	guarded bool
}

func (b *blockOrder) start(index int, block j.Value, emit func(hub.Event) error) error {
	if err := b.endGuardedText(emit); err != nil {
		return err
	}
	if b.open != "" {
		return apierror.BrokenStream("a content block was left unfinished")
	}
	if block.Type() == "" {
		return apierror.BrokenStream("a content block has no type")
	}
	b.open, b.index = strings.Clone(block.Type()), index // it outlives its frame
	return emit(hub.Event{Kind: hub.BlockStart, Index: b.stopped, Value: block})
}

func (b *blockOrder) delta(index int, delta j.Value, emit func(hub.Event) error) error {
	if kind := delta.Type(); b.open == "" || b.index != index || !belongsIn(b.open, kind) {
		if !b.guarded || kind != "text_delta" {
			return apierror.BrokenStream("a delta came outside its content block")
		}
		if err := b.start(index, hub.Text(j.String("")), emit); err != nil {
			return err
		}
	}
	return emit(hub.Event{Kind: hub.Delta, Index: b.stopped, Value: delta})
}

func (b *blockOrder) stop(index int, emit func(hub.Event) error) error {
	switch {
	case b.open != "" && b.index == index:
		b.open = ""
		b.stopped++
		return emit(hub.Event{Kind: hub.BlockStop, Index: b.stopped - 1})
	case b.guarded:
		return nil
	}
	return apierror.BrokenStream("a content block ended that was not open")
}

// endGuardedText ends text or thinking that a guardrail broke into. A tool call stays open, or a client would run it.
func (b *blockOrder) endGuardedText(emit func(hub.Event) error) error {
	if b.guarded && (b.open == "text" || b.open == "thinking") {
		return b.stop(b.index, emit)
	}
	return nil
}

// belongsIn lets a delta of an unknown type be in any block.
func belongsIn(block, delta string) bool {
	switch delta {
	case "text_delta", "citations_delta":
		return block == "text"
	case "thinking_delta", "signature_delta":
		return block == "thinking"
	case "input_json_delta":
		return block != "text" && block != "thinking"
	}
	return true
}
