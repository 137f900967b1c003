package openai

import (
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// dataURL takes a block's base64 source, whose media type must start as given.
func (p *promptReader) dataURL(block j.Value, mediaType string) j.Value {
	source := p.Need(block, "source", j.KindObject)
	defer p.Leave(p.Enter("source", -1))
	if source.Type() != "base64" {
		p.RefuseValue(source, "type")
	}
	if !strings.HasPrefix(source.Get("media_type").Text(), mediaType) {
		p.RefuseValue(source, "media_type")
	}
	p.Only(source, "type", "media_type", "data")
	p.Need(source, "data", j.KindString)
	return urlOf(source)
}

// document makes a file of a PDF. Text goes as text, under its title and context, which every model takes.
func (p *promptReader) document(block j.Value) Part {
	p.Only(block, "type", "source", "title", "context", "citations", "cache_control")
	if block.Get("citations", "enabled").True() {
		p.Lose("citations")
	}
	title, context := p.Optional(block, "title", j.KindString), p.Optional(block, "context", j.KindString)
	source := block.Get("source")
	if kind := source.Type(); kind != "text" && kind != "content" {
		if !context.Blank() {
			p.Lose("document.context")
		}
		name := title.OmitEmpty().Or(j.String("document"))
		if !strings.HasSuffix(strings.ToLower(name.Text()), ".pdf") {
			name = j.Concat(name, j.String(".pdf"))
		}
		return Part{Kind: PartFile, Name: name, Value: p.dataURL(block, "application/pdf")}
	}
	defer p.Leave(p.Enter("source", -1))
	parts := []Part{textPart(title), textPart(context)}
	if source.Type() == "text" {
		p.Only(source, "type", "media_type", "data")
		parts = append(parts, textPart(p.Need(source, "data", j.KindString)))
	} else {
		p.Only(source, "type", "content")
		parts = append(parts, p.parts("content", source.Get("content"), inSystem)...)
	}
	p.Changes.Add(hub.RuleReshaped, "document", p.Cause)
	return paragraphs(parts)
}

// searchResult goes as text, under its title and source.
func (p *promptReader) searchResult(block j.Value) Part {
	p.Only(block, "type", "source", "title", "content", "citations", "cache_control")
	if block.Get("citations", "enabled").True() {
		p.Lose("citations")
	}
	p.Changes.Add(hub.RuleReshaped, "search_result", p.Cause)
	heading := []Part{textPart(p.Need(block, "title", j.KindString)), textPart(p.Need(block, "source", j.KindString))}
	return paragraphs(append(heading, p.parts("content", block.Get("content"), inSystem)...))
}

// paragraphs joins text into one part, which takes over any breakpoint.
func paragraphs(parts []Part) Part {
	text := textPart(JoinText(parts, "\n\n"))
	for _, part := range parts {
		text.Breakpoint = part.Breakpoint.Or(text.Breakpoint)
	}
	return text
}

// urlOf is sourceOf in reverse, for a base64 source. It is absent for any other.
func urlOf(source j.Value) j.Value {
	if source.Type() != "base64" {
		return j.Value{}
	}
	return j.Concat(j.String("data:"), source.Get("media_type"), j.String(";base64,"), source.Get("data"))
}
