package shape

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// fitInputs refuses the kinds of input that the model does not take, so that the planner tries another target. Inside
// a tool result a note takes their place, since an agent cannot take a result back and would fail on every later turn.
func (p *pass) fitInputs() {
	inputs := p.facts.Inputs
	if refused(inputs.Tools) && (p.tools.get(p.body).Len() > 0 || p.found.kinds[kindCall]) {
		p.fail(apierror.Invalid("%s: %s does not support tool use", strings.Join(p.tools, "."), p.r.To.ModelName()))
	}
	if !p.found.kinds[kindImage] && !p.found.kinds[kindDocument] {
		return
	}
	p.mapBlocks(func(block j.Value, k kind, at place) j.Value {
		if !isMedia(k) || p.err != nil {
			return block
		}
		block, k = p.relabel(block, k)
		noun, support := "image", inputs.Images
		if k == kindDocument {
			noun, support = "document", inputs.Documents
		}
		if !refused(support) {
			return block
		}
		if text := p.documentText(block, k); text.Exists() {
			p.byModel(hub.RuleReshaped, noun)
			if block.Get("citations", "enabled").True() || block.Get("document", "citations", "enabled").True() {
				p.lose(hub.RuleDropped, "citations")
			}
			return p.replace(block, text)
		}
		if !at.inResult {
			failure := apierror.Invalid("%s: %s does not support %s input", p.name(at), p.r.To.ModelName(), noun)
			failure.Uncarried = true // the model may take it by another protocol
			p.fail(failure)
			return block
		}
		p.lose(hub.RuleDropped, "tool_result_"+noun)
		return p.replace(block, j.String("[The tool's "+noun+" is left out, because this model cannot read it.]"))
	})
}

var textFormats = []string{"txt", "md", "csv", "html", "application/json"}

// documentText is a document of plain text, under its title and context. It is absent for any other.
func (p *pass) documentText(block j.Value, k kind) j.Value {
	if k != kindDocument {
		return j.Value{}
	}
	document := block.Get("document").Or(block.Get("file")).Or(block)
	source, held := document.Get("source"), p.mediaOf(block, k)
	parts := []j.Value{document.Get("title").Or(document.Get("name")).Or(document.Get("filename")), document.Get("context")}
	switch {
	case source.Type() == "text" || source.Get("text").Present():
		parts = append(parts, source.Get("text").Or(source.Get("data")))
	case source.Get("content").Present():
		for _, passage := range p.blocks(source.Get("content")).Items() {
			if p.kindOf(passage) != kindText {
				return j.Value{}
			}
			parts = append(parts, passage.Get("text"))
		}
	case held.data != "" && (strings.HasPrefix(held.label, "text/") || slices.Contains(textFormats, held.label)) && p.reserve():
		data, err := base64.StdEncoding.DecodeString(strings.ReplaceAll(strings.TrimSuffix(held.data, `"`), `\/`, "/"))
		if err != nil || !utf8.Valid(data) {
			return j.Value{}
		}
		text, err := p.r.Quote(j.View(data))
		p.fail(err)
		parts = append(parts, text)
	default:
		return j.Value{}
	}
	var joined []j.Value
	for _, part := range parts {
		if !part.Blank() {
			joined = append(joined, j.String("\n\n"), part)
		}
	}
	return j.Concat(joined[min(1, len(joined)):]...)
}
