package openai

import (
	"slices"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

var explicitBreakpoint = j.Must(`{"mode":"explicit"}`)

// marked gives a part its block's cache marker, if the model takes markers and the part can hold one. In Responses
// nothing that the assistant said can.
func (p *promptReader) marked(part Part, block j.Value, place blockPlace) Part {
	marker := block.Get("cache_control")
	if !marker.Present() {
		return part
	}
	holder := &part
	switch {
	case p.To.Model.PromptCaching != v1alpha1.Accepted, part.Kind == 0, part.Kind == PartResult && len(part.Parts) == 0,
		place == inAssistant && (part.Kind != PartText || p.To.Protocol == v1alpha1.ProtocolResponses):
		p.dropMarker(block)
		return part
	case part.Kind == PartResult:
		holder = &part.Parts[len(part.Parts)-1]
	}
	holder.Breakpoint = explicitBreakpoint
	if marker.Get("ttl").Text() == "1h" {
		p.Lose("cache_control.ttl") // a breakpoint lasts 30 minutes, or else far longer than was asked
	}
	return part
}

// HasBreakpoint reports whether a cached prefix ends within some parts.
func HasBreakpoint(parts []Part) bool {
	return slices.ContainsFunc(parts, func(part Part) bool { return part.Breakpoint.Exists() })
}

// TextContent is JoinText, but where a cached prefix ends within the text it is a list of what write makes of each
// piece. The pieces add up to the same text, so that the prefix holds when a client moves its marker on.
func TextContent(parts []Part, separator string, write func(Part) j.Value) j.Value {
	var pieces []j.Value
	var lead j.Value
	start := 0
	for i, part := range parts {
		if part.Kind != PartText || !part.Breakpoint.Exists() {
			continue
		}
		text := j.Concat(lead, JoinText(parts[start:i+1], separator))
		pieces = append(pieces, write(textPart(text)).Set(Breakpoint, part.Breakpoint))
		lead, start = j.String(separator), i+1
	}
	rest := JoinText(parts[start:], separator)
	if len(pieces) == 0 {
		return rest
	}
	if HasText(rest) {
		pieces = append(pieces, write(textPart(j.Concat(lead, rest))))
	}
	return j.Array(pieces...)
}
