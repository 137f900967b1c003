package openai

import (
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Turn is a run of messages from one speaker.
type Turn struct {
	Role string
	// Results answer the calls of the turn before, and go ahead of Parts.
	Results, Parts []Part
}

// PartKind says what a Part holds.
type PartKind int

// The kinds of part.
const (
	// PartText has its text in Value.
	PartText PartKind = iota + 1
	// PartImage has a data URL in Value.
	PartImage
	// PartFile has a data URL in Value, and a Name.
	PartFile
	// PartCall has an ID, a Name, and the text of its arguments in Value.
	PartCall
	// PartResult has its call's ID, and its content in Parts.
	PartResult
	// PartReasoning has encrypted content in Value, and any summary in Parts.
	PartReasoning
)

// Part is a content block. The zero Part is one that is left out.
type Part struct {
	Kind            PartKind
	Value, ID, Name j.Value
	Parts           []Part
	// Breakpoint is present if a cached prefix ends with this part.
	Breakpoint j.Value
	// Cited is set on text that has citations, which Messages gives a block of its own even within a sentence.
	Cited bool
}

// IsMedia reports whether a part is an image or a file.
func (p Part) IsMedia() bool { return p.Kind == PartImage || p.Kind == PartFile }

// JoinText makes one string of the text parts.
func JoinText(parts []Part, separator string) j.Value {
	pieces, between := make([]j.Value, 0, 2*len(parts)), j.String(separator)
	for _, part := range parts {
		if part.Kind == PartText {
			pieces = append(pieces, between, part.Value)
		}
	}
	return j.Concat(pieces[min(1, len(pieces)):]...)
}

// UserContent is a string if one will do, and otherwise a list of what write makes of each part.
func UserContent(parts []Part, write func(Part) j.Value) j.Value {
	if len(parts) <= 1 && !slices.ContainsFunc(parts, Part.IsMedia) && !HasBreakpoint(parts) {
		return JoinText(parts, "")
	}
	items := make([]j.Value, len(parts))
	for i, part := range parts {
		items[i] = write(part).Set(Breakpoint, part.Breakpoint)
	}
	return j.Array(items...)
}

// blockPlace is where a block stands.
type blockPlace int

const (
	inSystem blockPlace = iota
	inAssistant
	inResult
	inUser
)

func (p *promptReader) turns() []Turn {
	messages := p.Need(p.Body, "messages", j.KindArray)
	if messages.Len() == 0 {
		p.Invalid("messages", "must hold at least one message")
	}
	turns := make([]Turn, 0, messages.Len())
	for i, message := range messages.Items() {
		depth := p.Enter("messages", i)
		role, parts := hub.Role(message), p.message(message)
		p.Leave(depth)
		if len(parts) == 0 && role != "user" {
			continue
		}
		if len(turns) == 0 || turns[len(turns)-1].Role != role {
			turns = append(turns, Turn{Role: role, Parts: parts[:0]}) // filtered in place
		}
		turn := &turns[len(turns)-1]
		for _, part := range parts {
			if part.Kind != PartResult {
				turn.Parts = append(turn.Parts, part)
			} else if turn.Results = append(turn.Results, part); len(turn.Parts) > 0 {
				p.Changes.Add(hub.RuleReshaped, "tool_result_order", p.Cause)
			}
		}
	}
	return turns
}

func (p *promptReader) message(message j.Value) []Part {
	content, place := message.Get("content"), inUser
	switch hub.Role(message) {
	case "user":
	case "assistant":
		place = inAssistant
	case "system":
		if message.Get("clear_at").Present() {
			p.Lose("messages[].clear_at")
		}
		// Rules have made its effort the request's.
		message, content, place = message.Delete("clear_at", "output_config"), content.Or(j.Array()), inSystem
	default:
		p.Invalid("role", `must be "user", "assistant" or "system"`)
	}
	p.Only(message, "role", "content")
	return p.parts("content", content, place)
}

func (p *promptReader) parts(name string, content j.Value, place blockPlace) []Part {
	if content.Kind() == j.KindString && content.OmitEmpty().Exists() {
		return []Part{textPart(content)}
	}
	parts := make([]Part, 0, content.Len())
	for i, block := range p.Content(name, content).Items() {
		depth := p.Enter(name, i)
		if part := p.marked(p.part(block, place), block, place); part.Kind != 0 {
			parts = append(parts, part)
		}
		p.Leave(depth)
	}
	return parts
}

func textPart(text j.Value) Part {
	if !text.OmitEmpty().Exists() {
		return Part{}
	}
	return Part{Kind: PartText, Value: text}
}

func (p *promptReader) part(block j.Value, place blockPlace) Part {
	switch kind := block.Type(); {
	case kind == "text":
		p.Only(block, "type", "text", "citations", "cache_control")
		text := textPart(p.Need(block, "text", j.KindString))
		if block.Get("citations").Len() > 0 {
			text.Cited = true
			p.Lose("citations")
		}
		return text
	case kind == "image" && place >= inResult:
		p.Only(block, "type", "source", "cache_control")
		return Part{Kind: PartImage, Value: p.dataURL(block, "image/")}
	case kind == "document" && place >= inResult:
		return p.document(block)
	case kind == "search_result" && place >= inResult:
		return p.searchResult(block)
	case kind == "tool_result" && place == inUser:
		return p.toolResult(block)
	case kind == "tool_use" && place == inAssistant:
		p.Only(block, "type", "id", "name", "input", "cache_control")
		return Part{Kind: PartCall, ID: p.Need(block, "id", j.KindString), Name: p.Need(block, "name", j.KindString),
			Value: j.String(p.Need(block, "input", j.KindObject).String())}
	case (kind == "thinking" || kind == "redacted_thinking") && place == inAssistant:
		encrypted, ours := strings.CutPrefix(block.Get("signature").Text(), hub.ResponsesSignature)
		if !ours || !p.takesReasoning {
			p.Lose("thinking_block")
			return Part{}
		}
		p.Only(block, "type", "thinking", "signature", "cache_control")
		reasoning := Part{Kind: PartReasoning, Value: j.String(encrypted)}
		if summary := textPart(p.Optional(block, "thinking", j.KindString)); summary.Kind != 0 {
			reasoning.Parts = []Part{summary}
		}
		return reasoning
	}
	p.RefuseValue(block, "type")
	return Part{}
}

var failedCall = textPart(j.String("The tool call failed."))

func (p *promptReader) toolResult(block j.Value) Part {
	p.Only(block, "type", "tool_use_id", "content", "is_error", "cache_control")
	parts := p.parts("content", block.Get("content").Or(j.Array()), inResult)
	if p.Optional(block, "is_error", j.KindBool).True() {
		parts = slices.Insert(parts, 0, failedCall)
		p.Changes.Add(hub.RuleReshaped, "is_error", p.Cause)
	}
	return Part{Kind: PartResult, ID: p.Need(block, "tool_use_id", j.KindString), Parts: parts}
}
