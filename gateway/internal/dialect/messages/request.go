// Package messages is the dialect of Anthropic's Messages API, which InvokeModel speaks for Claude too.
// The hub has the same shape, so there is little to translate.
package messages

import (
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Dialect implements hub.Dialect.
type Dialect struct{}

// maxBetas is far above what any client sends, and keeps de-duplication cheap.
const maxBetas = 256

// DecodeRequest collects the betas from the body and from every header line.
func (Dialect) DecodeRequest(call *hub.Call) (*hub.Request, error) {
	betas, err := Betas(call.Body.Get("anthropic_beta"), call.Header.Values("Anthropic-Beta"))
	return &hub.Request{Body: call.Body, Betas: betas}, err
}

// Betas merges an anthropic_beta field with header lines, in order and without repeats.
func Betas(field rawjson.Value, headerLines []string) (betas []string, err error) {
	if field.Present() && field.Kind() != rawjson.KindArray {
		field = rawjson.Array(field)
	}
	var lines []string
	for _, item := range field.Items() {
		if item.Kind() != rawjson.KindString {
			return nil, hub.Invalid("anthropic_beta: must be a list of strings")
		}
		lines = append(lines, item.Text())
	}
	for _, line := range append(lines, headerLines...) {
		for name := range strings.SplitSeq(line, ",") {
			if name = strings.TrimSpace(name); name != "" && !slices.Contains(betas, name) {
				betas = append(betas, name)
			}
			if len(betas) > maxBetas {
				return nil, hub.Invalid("anthropic_beta: more than %d betas", maxBetas)
			}
		}
	}
	return betas, nil
}
