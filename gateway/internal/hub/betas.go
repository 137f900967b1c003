package hub

import (
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// BedrockVersion is the one anthropic_version that every Claude model takes.
const BedrockVersion = "bedrock-2023-05-31"

// maxBetas is far above what any client sends, and keeps de-duplication cheap.
const maxBetas = 256

// MergeBetas merges an anthropic_beta field with header lines, in order and without repeats.
func MergeBetas(field rawjson.Value, headerLines []string) (betas []string, err error) {
	if field.Present() && field.Kind() != rawjson.KindArray {
		field = rawjson.Array(field)
	}
	var lines []string
	for _, item := range field.Items() {
		if item.Kind() != rawjson.KindString {
			return nil, apierror.Invalid("anthropic_beta: must be a list of strings")
		}
		lines = append(lines, item.Text())
	}
	for _, line := range append(lines, headerLines...) {
		for name := range strings.SplitSeq(line, ",") {
			if name = strings.TrimSpace(name); name != "" && !slices.Contains(betas, name) {
				betas = append(betas, strings.Clone(name)) // it outlives the request's body
			}
			if len(betas) > maxBetas {
				return nil, apierror.Invalid("anthropic_beta: more than %d betas", maxBetas)
			}
		}
	}
	return betas, nil
}
