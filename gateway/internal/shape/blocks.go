package shape

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// isSuspect reports whether mendBlock may change a block.
func (p *pass) isSuspect(block j.Value, k kind, at place) bool {
	switch k {
	case kindText:
		return p.isRefusedText(block.Get("text"), at.inResult)
	case kindCall:
		return p.callInput.get(block).Kind() != j.KindObject
	case kindResult:
		return p.isEmptyFailure(block)
	case kindOther:
		data := block.Get("json")
		return at.inResult && data.Exists() && data.Kind() != j.KindObject
	default:
		return false
	}
}

// isRefusedText is true of empty text. Converse also refuses white space, and leaves a tool's result to the model.
func (p *pass) isRefusedText(text j.Value, inResult bool) bool {
	switch {
	case text.Kind() != j.KindString:
		return false
	case p.layout == &converseLayout && !inResult:
		return text.Blank()
	}
	return !text.OmitEmpty().Exists() && p.r.To.TakesClaudeFields()
}

func (p *pass) isEmptyFailure(result j.Value) bool {
	failed := result.Get("is_error").True() || result.Get("toolResult", "status").Text() == "error"
	return failed && !p.resultContent.get(result).OmitEmpty().Exists()
}

// mendBlocks deals with what an aborted reply or a silent tool left in the history, which would be refused on every
// later turn.
func (p *pass) mendBlocks() {
	if p.flat {
		p.mendMessages()
		return
	}
	if p.found.badBlocks && p.found.markers && !refused(p.facts.PromptCaching) {
		p.placeMarkers() // an empty block's marker would go with it
	}
	p.setSystem(p.body.Get(p.system).Map(func(_ int, block j.Value) j.Value {
		if p.kindOf(block) != kindText {
			return block
		}
		return p.mendBlock(block, kindText, place{})
	}))
	if p.found.badBlocks {
		p.mapBlocks(p.mendBlock)
	}
	turns := p.conversation()
	last := turns.Len() - 1
	p.mapTurns(func(i int, turn j.Value) j.Value {
		content, role := turn.Get("content"), hub.Role(turn)
		switch {
		case p.kindOf(content.At(-1)) == kindReasoning && role == "assistant" && hub.Role(turns.At(i+1)) == "user" && p.r.To.TakesClaudeFields():
			// The reply was cut while the model thought, and the Messages API wants more than that.
			p.byProtocol(hub.RuleAdded, "placeholder_text")
			return turn.Set("content", content.Append(p.text(noContent)))
		case !p.isSilent(content):
			return turn
		case role == "user":
			p.byProtocol(hub.RuleAdded, "placeholder_text")
			return turn.Set("content", j.Array(p.text(noContent)))
		case role != "assistant":
			return turn
		case i == last && p.layout == &messagesLayout && content.Kind() == j.KindArray && content.Len() == 0 && !refused(p.facts.Placement.Prefill):
			return turn // an empty prefill is legal
		}
		p.byProtocol(hub.RuleDropped, "empty_turn")
		return j.Value{}
	})
}

func (p *pass) mendBlock(block j.Value, k kind, at place) j.Value {
	if !p.isSuspect(block, k, at) {
		return block
	}
	switch k {
	case kindText:
		p.byProtocol(hub.RuleDropped, "blank_text")
		if block.Get(p.marker).Present() {
			p.r.Changes.Lose(hub.RuleDropped, markerDetail, p.r.ProtocolCause())
		}
		return j.Value{}
	case kindCall:
		return p.callInput.set(block, p.asInput(p.callInput.get(block)))
	case kindResult:
		p.byProtocol(hub.RuleAdded, "placeholder_text")
		return p.resultContent.set(block, j.Array(p.text(noContent)))
	default:
		p.byProtocol(hub.RuleReshaped, "tool_result")
		return p.text(j.String(block.Get("json").String()))
	}
}

// asInput makes an object of a call's input.
func (p *pass) asInput(input j.Value) j.Value {
	p.byProtocol(hub.RuleReshaped, "tool_input")
	if !input.OmitEmpty().Exists() {
		return j.Object()
	}
	text := input.Text()
	if p.fail(p.r.ReserveParse(text)); p.err == nil {
		if parsed, err := j.ParseString(text); err == nil && parsed.Kind() == j.KindObject {
			return parsed
		}
	}
	return j.Object(j.Field("invalid_arguments", input))
}

// isSilent reports whether content holds nothing but white space and markers. Malformed content is left to Bedrock.
func (p *pass) isSilent(content j.Value) bool {
	for _, block := range content.Items() {
		text := block.Get("text")
		if k := p.kindOf(block); k != kindMarker && (k != kindText || text.Kind() != j.KindString || !text.Blank()) {
			return false
		}
	}
	return content.Kind() == j.KindArray || content.Kind() == j.KindString && content.Blank()
}

// mendMessages is for Chat, which takes blank text, but neither an empty list of calls nor a message with nothing.
func (p *pass) mendMessages() {
	if p.layout != &chatLayout {
		return
	}
	p.mapTurns(func(_ int, turn j.Value) j.Value {
		if hub.Role(turn) != "assistant" {
			return turn
		}
		if calls := turn.Get("tool_calls"); calls.Kind() == j.KindArray && calls.Len() == 0 {
			turn = turn.Delete("tool_calls")
			p.byProtocol(hub.RuleDropped, "messages[].tool_calls")
		}
		for name, value := range turn.Fields() {
			if name != "role" && name != "name" && value.Present() {
				return turn
			}
		}
		p.byProtocol(hub.RuleDropped, "empty_turn")
		return j.Value{}
	})
}

// mendCalls is the part of mendBlocks that cannot wait for the final body, since an encoder refuses such a call.
func (p *pass) mendCalls() {
	if !p.found.badBlocks {
		return
	}
	p.mapBlocks(func(block j.Value, k kind, at place) j.Value {
		if k != kindCall {
			return block
		}
		return p.mendBlock(block, k, at)
	})
}
