package rejection

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	maxMessage = 8 << 10
	maxLayers  = 6
)

// wrappers each capture the message inside them.
var wrappers = []*regexp.Regexp{
	regexp.MustCompile(`(?s)^The model returned the following errors: (.+)`),
	regexp.MustCompile(`(?s)^Mantle (?:streaming )?error(?: for requestId [\w-]+)?: (.+)`),
	regexp.MustCompile(`(?s)^ErrorEvent \{ error: APIError \{ type: "\w+", code: [^,]+, message: "(.+?)"(?:, param: | \} \})`),
	// The gateway puts this before an overflow, for the clients that know no other wording.
	regexp.MustCompile(`(?s)^prompt is too long: (.+)`),
}

// unwrap gives a message, and then what each of its wrappers holds. The last is the model's own words.
func unwrap(message string) (layers []string) {
	for message != "" && len(layers) < maxLayers {
		message = strings.TrimSpace(message[:min(len(message), maxMessage)])
		layers = append(layers, message)
		message = inside(message)
	}
	return layers
}

func inside(message string) string {
	if gjson.Valid(message) {
		return cmp.Or(gjson.Get(message, "error.message").Str, gjson.Get(message, "message").Str)
	}
	for _, wrapper := range wrappers {
		if match := wrapper.FindStringSubmatch(message); match != nil {
			return match[1]
		}
	}
	return ""
}
