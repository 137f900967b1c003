package shape

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/converse"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// mendConverse meets the demands that only Converse makes.
func (p *pass) mendConverse() {
	if p.layout != &converseLayout {
		return
	}
	p.mendToolConfig()
	if p.found.kinds[kindDocument] {
		p.mendDocuments()
	}
}

// mendToolConfig sees to it that there are tools wherever there are calls, and that nothing about them is empty.
func (p *pass) mendToolConfig() {
	config, tools := p.body.Get("toolConfig"), p.tools.get(p.body)
	choice := config.Get("toolChoice")
	switch {
	case tools.Len() > 0:
		p.body = p.tools.set(p.body, tools.Map(func(_ int, tool j.Value) j.Value {
			if description := toolDescription.get(tool); !description.Present() || description.OmitEmpty().Exists() {
				return tool
			}
			p.byProtocol(hub.RuleDropped, "tools[].description")
			return toolDescription.set(tool, j.Value{})
		}))
	case choice.Present() && !choice.Get("auto").Present(): // Bedrock says that there is no tool to force
	case p.found.kinds[kindCall]:
		p.body = converse.WithIdleTool(p.r, p.body)
	case tools.Kind() == j.KindArray:
		p.body = p.body.Delete("toolConfig")
		p.byProtocol(hub.RuleDropped, "toolConfig")
	}
}

// mendDocuments gives each document a legal name of its own, and text beside it.
func (p *pass) mendDocuments() {
	names := documentNames{}
	p.mapBlocks(func(block j.Value, k kind, _ place) j.Value {
		if k != kindDocument {
			return block
		}
		title := documentName.get(block).Text()
		name := names.give(title)
		if name == title {
			return block
		}
		p.byProtocol(hub.RuleReshaped, "document_name")
		return documentName.set(block, j.String(name))
	})
	p.mapTurns(func(_ int, turn j.Value) j.Value {
		content := turn.Get("content")
		if !p.holds(content, kindDocument) || p.holds(content, kindText) {
			return turn
		}
		p.byProtocol(hub.RuleAdded, "placeholder_text")
		return turn.Set("content", content.Append(p.text(noContent)))
	})
}

var documentName, toolDescription = path{"document", "name"}, path{"toolSpec", "description"}

const maxDocumentName = 200

// documentNames holds each name given out, with the last suffix tried for it.
type documentNames map[string]int

// give makes a name that is legal and unique. It depends only on the documents before it, so it holds from turn to turn.
func (given documentNames) give(title string) string {
	illegal := func(c rune) bool { return c == '_' || isOdd(c) && !strings.ContainsRune("()[]", c) }
	var words []string
	for word := range strings.FieldsFuncSeq(title, illegal) {
		if len(words) == maxDocumentName {
			break // the rest would be cut off
		}
		words = append(words, word)
	}
	base := cmp.Or(strings.Join(words, " "), "document")
	fit := func(suffix string) string {
		return strings.TrimSpace(base[:min(len(base), maxDocumentName-len(suffix))]) + suffix
	}
	first := fit("")
	name := first
	for given[name] > 0 {
		given[first]++
		name = fit(" (" + strconv.Itoa(given[first]) + ")")
	}
	given[name] = 1
	return name
}
