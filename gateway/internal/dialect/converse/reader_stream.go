package converse

import (
	"encoding/base64"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// streamedBlock is the block that a stream is in the middle of.
type streamedBlock struct {
	// kind is its Messages type, or empty between blocks.
	kind string
	// index is Bedrock's, which may skip numbers.
	index    int
	hasInput bool
	// held is a signature, redacted reasoning or an image, which is of use only whole.
	held []byte
	// format is an image's.
	format string
}

// maxHeld is far above any real signature, redacted block or image.
const maxHeld = 16 << 20

func unfinishedBlock() error { return apierror.BrokenStream("a content block was left unfinished") }

func (r *reader) ReadFrame(frame hub.Frame, emit func(hub.Event) error) error {
	event, err := hub.ParseUpstream(frame.Data)
	if err != nil {
		return err
	}
	if !r.started {
		r.started = true
		if err := emit(hub.Event{Kind: hub.Start, Value: hub.Reply(r.model, j.Array())}); err != nil {
			return err
		}
	}
	index := event.Get("contentBlockIndex").Int()
	switch frame.Name {
	case "contentBlockStart":
		return r.start(index, event.Get("start"), emit)
	case "contentBlockDelta":
		return r.delta(index, event.Get("delta"), emit)
	case "contentBlockStop":
		if index == r.open.index {
			return r.closeBlock(emit)
		}
	case "messageStop":
		r.stop = event
	case "metadata":
		return r.finish(event, emit)
	}
	return nil
}

func (r *reader) finish(metadata j.Value, emit func(hub.Event) error) error {
	if !r.stop.Exists() {
		return nil
	}
	ending, err := r.ending(r.stop, metadata)
	switch r.stop = (j.Value{}); {
	case err != nil:
		return err
	case r.open.kind != "":
		return unfinishedBlock()
	}
	return emit(hub.Event{Kind: hub.Finish, Value: ending})
}

func (r *reader) start(index int, start j.Value, emit func(hub.Event) error) error {
	if start.Len() == 0 {
		return nil // the first delta will say what the block is
	}
	block, err := readToolUse(start)
	switch {
	case err == nil:
		return r.openBlock(index, "tool_use", block, emit)
	case r.native:
		return r.openBlock(index, hub.Native, hub.Wrap(start), emit)
	case start.Get("image").Present():
		err = r.openBlock(index, "image", j.Value{}, emit)
		r.open.format = start.Get("image", "format").Text()
	}
	return err
}

// The blocks that have no start event in Converse.
var (
	textStart     = hub.Text(emptyText)
	thinkingStart = readThinking(j.Value{})
)

func (r *reader) delta(index int, delta j.Value, emit func(hub.Event) error) error {
	text, reasoning := delta.Get("text"), delta.Get("reasoningContent")
	switch {
	case r.open.kind == hub.Native && r.open.index == index:
		return r.send(hub.Native, "value", delta, emit)
	case r.open.kind == "image" && delta.Get("image").Present():
		return r.holdBytes(index, "image", delta.Get("image", "source", "bytes"), emit)
	case text.Present():
		return r.extend(index, "text_delta", "text", text.OmitEmpty(), emit)
	case delta.Get("citation").Present():
		return r.extend(index, "citations_delta", "citation", decodeCitation(delta.Get("citation")), emit)
	case delta.Get("toolUse").Present():
		if r.open.kind != "tool_use" || r.open.index != index {
			return apierror.BrokenStream("tool input came outside its call")
		}
		input := delta.Get("toolUse", "input")
		r.open.hasInput = r.open.hasInput || !input.Blank()
		return r.send("input_json_delta", "partial_json", input.OmitEmpty(), emit)
	case reasoning.Get("redactedContent").Present():
		return r.holdBytes(index, "redacted_thinking", reasoning.Get("redactedContent"), emit)
	case reasoning.Present():
		if err := r.hold(index, "thinking", thinkingStart, []byte(reasoning.Get("signature").Text()), emit); err != nil {
			return err
		}
		return r.send("thinking_delta", "thinking", reasoning.Get("text").OmitEmpty(), emit)
	case delta.Len() == 0:
		return nil
	}
	return unknownBlock(delta)
}

// extend adds to a text block, and opens none for a delta that adds nothing.
func (r *reader) extend(index int, kind, field string, value j.Value, emit func(hub.Event) error) error {
	if !value.Exists() {
		return nil
	}
	if err := r.within(index, "text", textStart, emit); err != nil {
		return err
	}
	return r.send(kind, field, value, emit)
}

// holdBytes decodes each piece, since each is padded on its own and the texts cannot be joined.
func (r *reader) holdBytes(index int, kind string, encoded j.Value, emit func(hub.Event) error) error {
	piece, err := base64.StdEncoding.DecodeString(encoded.Text())
	if err != nil {
		return apierror.Untranslatable("its %s block is not base64", kind)
	}
	return r.hold(index, kind, j.Value{}, piece, emit)
}

func (r *reader) hold(index int, kind string, start j.Value, piece []byte, emit func(hub.Event) error) error {
	if err := r.within(index, kind, start, emit); err != nil {
		return err
	}
	if r.open.held = append(r.open.held, piece...); len(r.open.held) > maxHeld {
		return apierror.Untranslatable("its %s block is too large", kind)
	}
	return nil
}

// send emits a delta of the open block, if there is a value.
func (r *reader) send(kind, field string, value j.Value, emit func(hub.Event) error) error {
	if !value.Exists() {
		return nil
	}
	return emit(hub.Event{Kind: hub.Delta, Index: r.blocks, Value: j.Typed(kind, j.Field(field, value))})
}

func (r *reader) within(index int, kind string, start j.Value, emit func(hub.Event) error) error {
	if r.open.kind == kind && r.open.index == index {
		return nil
	}
	return r.openBlock(index, kind, start, emit)
}

// openBlock takes no start for a block that is emitted whole. Content of another kind under the same index is a new
// block in Messages.
func (r *reader) openBlock(index int, kind string, start j.Value, emit func(hub.Event) error) error {
	if r.open.kind == "tool_use" || r.open.kind != "" && r.open.index != index {
		return unfinishedBlock()
	}
	if err := r.closeBlock(emit); err != nil {
		return err
	}
	if r.open = (streamedBlock{kind: kind, index: index}); !start.Exists() {
		return nil
	}
	return emit(hub.Event{Kind: hub.BlockStart, Index: r.blocks, Value: start})
}

func (r *reader) closeBlock(emit func(hub.Event) error) (err error) {
	switch block := r.open; {
	case block.kind == "":
		return nil
	case block.kind == "tool_use" && !block.hasInput:
		err = r.send("input_json_delta", "partial_json", j.String("{}"), emit)
	case block.kind == "thinking":
		err = r.send("signature_delta", "signature", j.NonEmpty(string(block.held)), emit)
	case block.kind == "image":
		var image j.Value
		if image, err = readImage(block.format, j.Base64(j.View(block.held))); err == nil {
			err = emit(hub.Event{Kind: hub.BlockStart, Index: r.blocks, Value: image})
		}
	case block.kind == "redacted_thinking":
		err = emit(hub.Event{Kind: hub.BlockStart, Index: r.blocks, Value: readRedacted(j.String(base64.StdEncoding.EncodeToString(block.held)))})
	}
	if err != nil {
		return err
	}
	r.open = streamedBlock{}
	r.blocks++
	return emit(hub.Event{Kind: hub.BlockStop, Index: r.blocks - 1})
}
