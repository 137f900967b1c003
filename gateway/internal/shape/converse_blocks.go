package shape

import (
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/converse"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// mendConverseBlocks rewrites the blocks that Converse's own schema allows, and that it or the model refuses.
func (p *pass) mendConverseBlocks() {
	if p.layout != &converseLayout || !p.found.kinds[kindCall] && !p.found.kinds[kindDocument] {
		return
	}
	p.mapBlocks(func(block j.Value, k kind, _ place) j.Value {
		switch k {
		case kindCall:
			return p.callInput.set(block, p.withoutEmptyKeys(p.callInput.get(block)))
		case kindResult:
			return p.mendResult(block)
		case kindDocument:
			return block.Set("document", p.withBytes(block.Get("document")))
		default:
			return block
		}
	})
}

// withoutEmptyKeys is for a call's input, in which a model can write a key that Converse does not take back.
func (p *pass) withoutEmptyKeys(value j.Value) j.Value {
	if value.Kind() == j.KindArray {
		return value.Map(func(_ int, item j.Value) j.Value { return p.withoutEmptyKeys(item) })
	}
	return value.MapFields(func(name string, inner j.Value) j.Value {
		if name != "" {
			return p.withoutEmptyKeys(inner)
		}
		p.r.Changes.Lose(hub.RuleDropped, "empty_key", p.r.ProtocolCause())
		return j.Value{}
	})
}

var resultStatus = path{"toolResult", "status"}

func (p *pass) mendResult(result j.Value) j.Value {
	content := p.resultContent.get(result)
	if status := resultStatus.get(result); status.Present() && refused(p.facts.ToolResultStatus) {
		if status.Text() == "error" {
			content = j.Array(converse.FailedCall).Append(content.List()...)
		}
		result = resultStatus.set(result, j.Value{})
		p.byModel(hub.RuleReshaped, "is_error")
	}
	if content.Len() == 0 && refused(p.facts.Inputs.EmptyToolResults) {
		content = j.Array(p.text(noContent))
		p.byModel(hub.RuleAdded, "placeholder_text")
	}
	return p.resultContent.set(result, content)
}

// withBytes is for a document whose source is text or passages, which Converse takes only with citations.
func (p *pass) withBytes(document j.Value) j.Value {
	source := document.Get("source")
	text, passages := source.Get("text"), source.Get("content")
	if !text.Present() && !passages.Present() || document.Get("citations", "enabled").True() || !p.reserve() {
		return document
	}
	var parts []string
	if text.Present() {
		parts = append(parts, text.Text())
	}
	for _, passage := range passages.Items() {
		parts = append(parts, passage.Get("text").Text())
	}
	p.byProtocol(hub.RuleReshaped, "document")
	source = j.Object(j.Field("bytes", j.Base64(strings.Join(parts, "\n\n"))))
	return document.Set("format", document.Get("format").Or(j.String("txt"))).Set("source", source)
}

// holdsTextDocument reports whether a list has a document that Converse turns into text, and puts first in its turn.
func holdsTextDocument(list j.Value) bool {
	for _, block := range list.Items() {
		if document := block.Get("document"); document.Present() && document.Get("format").Text() != "pdf" && !document.Get("citations", "enabled").True() {
			return true
		}
	}
	return false
}
