package converse

import (
	"strings"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// blockPlace is where a block stands. Each place takes the blocks of the one before it, and more.
type blockPlace int

const (
	inSystem blockPlace = iota
	inResult
	inTurn
)

// block is absent for a block that is left out.
func (e *encoder) block(block j.Value, place blockPlace) j.Value {
	e.noteMarker(block)
	switch kind := block.Type(); {
	case kind == "text":
		return e.text(block, place)
	case kind == "converse_block" && e.Translation == nil:
		return block.Get("block")
	case kind == "image" && place >= inResult:
		return e.image(block)
	case kind == "document" && place >= inResult:
		return e.document(block)
	case kind == "search_result" && place >= inResult:
		return e.searchResult(block)
	case kind == "tool_use" && place == inTurn:
		return e.toolUse(block)
	case kind == "tool_result" && place == inTurn:
		return e.toolResult(block)
	case kind == "thinking" && place == inTurn:
		return e.thinking(block)
	case kind == "redacted_thinking" && place == inTurn:
		e.Only(block, "type", "data", "cache_control")
		return e.reasoning(j.Field("redactedContent", e.Need(block, "data", j.KindString)))
	}
	e.RefuseValue(block, "type")
	return j.Value{}
}

func (e *encoder) text(block j.Value, place blockPlace) j.Value {
	e.Only(block, "type", "text", "citations", "cache_control")
	text, citations := e.Need(block, "text", j.KindString), e.Optional(block, "citations", j.KindArray)
	if text.Blank() {
		e.Changes.Add(hub.RuleDropped, "blank_text", e.Cause)
		return j.Value{}
	}
	plain := j.Object(j.Field("text", text))
	var carried j.Value
	if e.claude && place == inTurn {
		carried = citations.Map(func(_ int, citation j.Value) j.Value { return encodeCitation(citation) })
	}
	if carried.Len() < citations.Len() {
		e.Lose("citations")
	}
	if carried.Len() == 0 {
		return plain
	}
	return union("citationsContent", j.Field("content", j.Array(plain)), j.Field("citations", carried))
}

func (e *encoder) image(block j.Value) j.Value {
	e.Only(block, "type", "source", "cache_control")
	source := e.Need(block, "source", j.KindObject)
	defer e.Leave(e.Enter("source", -1))
	if source.Type() != "base64" {
		e.RefuseValue(source, "type")
	}
	e.Only(source, "type", "media_type", "data")
	format, isImage := strings.CutPrefix(source.Get("media_type").Text(), "image/")
	if !isImage {
		e.Invalid("media_type", "must be an image's, such as image/png")
	}
	return union("image", j.Field("format", j.String(format)),
		j.Field("source", j.Object(j.Field("bytes", e.Need(source, "data", j.KindString)))))
}

func (e *encoder) toolUse(block j.Value) j.Value {
	e.toolHistory = true
	e.Only(block, "type", "id", "name", "input", "cache_control")
	return union("toolUse", j.Field("toolUseId", e.Need(block, "id", j.KindString)), j.Field("name", e.Need(block, "name", j.KindString)),
		j.Field("input", e.Need(block, "input", j.KindObject)))
}

// FailedCall tells of a failed call to a model that takes no status.
var FailedCall = j.Must(`{"text":"The tool call failed."}`)

func (e *encoder) toolResult(block j.Value) j.Value {
	e.toolHistory = true
	e.Only(block, "type", "tool_use_id", "content", "is_error", "cache_control")
	var (
		content []j.Value
		status  j.Value
	)
	switch support := e.To.Model.ToolResultStatus; {
	case !e.Optional(block, "is_error", j.KindBool).True():
	case support == v1alpha1.Accepted || support == "" && e.claude:
		status = j.String("error")
	default:
		content = append(content, FailedCall)
		e.Changes.Add(hub.RuleReshaped, "is_error", e.To.Model.Source)
	}
	for i, item := range e.Content("content", block.Get("content").Or(j.Array())).Items() {
		depth := e.Enter("content", i)
		e.noteInnerMarker(item)
		if encoded := e.block(item, inResult); encoded.Exists() {
			content = append(content, encoded)
		}
		e.Leave(depth)
	}
	// Claude takes an empty success, and so sees the same prefix as by InvokeModel.
	if len(content) == 0 && (status.Exists() || !e.claude) {
		content = append(content, e.placeholder())
	}
	return union("toolResult", j.Field("toolUseId", e.Need(block, "tool_use_id", j.KindString)),
		j.Field("content", j.Array(content...)), j.Field("status", status))
}

func (e *encoder) thinking(block j.Value) j.Value {
	e.Only(block, "type", "thinking", "signature", "cache_control")
	text, signature := e.Need(block, "thinking", j.KindString), e.Optional(block, "signature", j.KindString).OmitEmpty()
	if !e.claude && !signature.Exists() && text.Blank() {
		e.Changes.Add(hub.RuleDropped, "blank_thinking", e.Cause)
		return j.Value{}
	}
	if strings.HasPrefix(signature.Text(), hub.ResponsesSignature) && e.Translation != nil {
		e.Lose("reasoning_history")
		return j.Value{}
	}
	// Most families refuse a signature, so it is sent only to a model that is known to take one.
	if !e.claude && signature.Exists() && e.Translation != nil && e.To.Model.Thinking.Replay != "Signed" {
		e.Changes.Lose(hub.RuleDropped, "thinking_block", e.To.Model.Source)
		return j.Value{}
	}
	return e.reasoning(j.Field("reasoningText", j.Object(j.Field("text", text), j.Field("signature", signature))))
}

// reasoning is absent for a model that is known not to reason, where the block can only be another model's.
func (e *encoder) reasoning(content j.Member) j.Value {
	if levels := e.To.Model.EffortLevels; !e.claude && e.Translation != nil && levels != nil && len(levels) == 0 {
		e.Changes.Lose(hub.RuleDropped, "thinking_block", e.To.Model.Source)
		return j.Value{}
	}
	return union("reasoningContent", content)
}
