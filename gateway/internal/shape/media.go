package shape

import (
	"bytes"
	"encoding/base64"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// media is an image or a document that a block holds itself.
type media struct {
	// label is the declared type: a media type, or on Converse a format.
	label string
	// data is base64 as JSON text, without its opening quote.
	data string
	// at leads to the label, or to the data URL that holds it.
	at path
}

var (
	sourceType     = path{"source", "media_type"}
	imageFormat    = path{"image", "format"}
	documentFormat = path{"document", "format"}
	dataURLs       = [...]path{{"image_url", "url"}, {"image_url"}, {"file", "file_data"}, {"file_data"}}
)

// mediaOf does not decode the block's data, which may be megabytes long.
func (p *pass) mediaOf(block j.Value, k kind) media {
	at, data := sourceType, j.Value{}
	switch {
	case p.flat:
		for _, at := range dataURLs {
			if url := at.get(block); url.Kind() == j.KindString {
				rest, isData := strings.CutPrefix(url.String(), `"data:`)
				label, _, isBase64 := strings.Cut(rest[:min(len(rest), 128)], ";base64,")
				if isData && isBase64 {
					return media{label, rest[len(label)+len(";base64,"):], at}
				}
			}
		}
		return media{}
	case p.layout == &converseLayout:
		if at = imageFormat; k == kindDocument {
			at = documentFormat
		}
		data = block.Get(at[0], "source", "bytes")
	case block.Get("source").Type() == "base64":
		data = block.Get("source", "data")
	}
	return media{at.get(block).Text(), strings.TrimPrefix(data.String(), `"`), at}
}

// sniff gives the media type that the first bytes show, if it is one that models read.
func sniff(data string) string {
	var head [16]byte
	n := 0
	for i := 0; i < len(data) && n < len(head); i++ {
		if data[i] != '\\' { // some encoders escape a slash
			head[n] = data[i]
			n++
		}
	}
	var decoded [12]byte
	n, _ = base64.StdEncoding.Decode(decoded[:], head[:n]) // what precedes a fault is enough
	switch start := decoded[:n]; {
	case bytes.HasPrefix(start, []byte("\x89PNG")):
		return "image/png"
	case bytes.HasPrefix(start, []byte("\xff\xd8\xff")):
		return "image/jpeg"
	case bytes.HasPrefix(start, []byte("GIF87a")), bytes.HasPrefix(start, []byte("GIF89a")):
		return "image/gif"
	case bytes.HasPrefix(start, []byte("RIFF")) && bytes.HasSuffix(start, []byte("WEBP")):
		return "image/webp"
	case bytes.HasPrefix(start, []byte("%PDF-")):
		return "application/pdf"
	}
	return ""
}

// relabel makes a block's declared type that of its bytes.
func (p *pass) relabel(block j.Value, k kind) (j.Value, kind) {
	held := p.mediaOf(block, k)
	label, actual := sniff(held.data), kindImage
	if label == "application/pdf" {
		actual = kindDocument
	}
	if p.layout == &converseLayout {
		_, label, _ = strings.Cut(label, "/")
	}
	declared, _, _ := strings.Cut(held.label, ";")
	if label == "" || label == declared && actual == k || actual != k && p.layout != &messagesLayout {
		return block, k
	}
	p.byProtocol(hub.RuleReshaped, "media_type")
	switch {
	case p.flat:
		if !p.reserve() {
			return block, k
		}
		_, data, _ := strings.Cut(held.at.get(block).Text(), ",")
		return held.at.set(block, j.String("data:"+label+";base64,"+data)), k
	case actual == k:
	case actual == kindImage:
		block = block.Set("type", j.String("image")).Delete("title", "context", "citations")
	default:
		block = block.Set("type", j.String("document"))
	}
	return held.at.set(block, j.String(label)), actual
}

var attached = j.String("The result is attached to the next user message.")

// moveResultMedia puts the images and documents of tool results after those results, for a model that takes none
// inside one. Chat's tool messages take only text.
func (p *pass) moveResultMedia() {
	support := p.facts.Placement.MediaInToolResults
	if !p.found.resultMedia || !refused(support) && (p.layout != &chatLayout || support != "") || !p.reserve() {
		return
	}
	var moved, fitted []j.Value
	take := func(result j.Value) j.Value {
		before := p.resultContent.get(result)
		labelled := false
		after := before.Map(func(_ int, block j.Value) j.Value {
			if !isMedia(p.kindOf(block)) {
				return block
			}
			if !labelled {
				labelled, moved = true, append(moved, p.text(resultLabel(p.resultID.get(result))))
			}
			moved = append(moved, block)
			return j.Value{}
		})
		if !labelled {
			return result
		}
		p.byModel(hub.RuleReshaped, "tool_result_media")
		return p.resultContent.set(result, after.OmitEmpty().Or(j.Array(p.text(attached))))
	}
	turns := p.conversation()
	for i, turn := range turns.Items() {
		next := turns.At(i + 1)
		switch {
		case p.itemKind(turn) == kindResult:
			fitted = append(fitted, take(turn))
			if len(moved) > 0 && p.itemKind(next) != kindResult && hub.Role(next) != "user" {
				fitted, moved = append(fitted, hub.Message("user", j.Array(moved...))), nil
			}
			continue
		case !p.flat:
			turn = turn.Set("content", turn.Get("content").Map(func(_ int, block j.Value) j.Value {
				if p.kindOf(block) != kindResult {
					return block
				}
				return take(block)
			}))
		}
		if len(moved) > 0 && !p.holds(next.Get("content"), kindResult) {
			results, rest := p.partition(p.contentOf(turn), kindResult)
			turn, moved = withBlocks(turn, results, moved, rest), nil
		}
		fitted = append(fitted, turn)
	}
	p.setConversation(fitted)
}
