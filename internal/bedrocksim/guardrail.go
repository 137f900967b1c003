package bedrocksim

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// blockedWord is the one word that every simulated guardrail blocks.
const blockedWord = "SIM_guardrail_END"

// guardMark is how a caller has marked a Converse block for the guardrail.
type guardMark int

const (
	unmarked guardMark = iota
	markedForFilters
	// markedForGrounding is read only by the grounding check, and not by the word and content filters.
	markedForGrounding
)

var guardrailSettings = object(fields{"tagSuffix": aString, "streamProcessingMode": oneOf("SYNCHRONOUS", "ASYNCHRONOUS")})

func markOf(guardContent gjson.Result) guardMark {
	if qualifiers := stringsOf(guardContent.Get("text.qualifiers")); len(qualifiers) > 0 && !slices.Contains(qualifiers, "guard_content") {
		return markedForGrounding
	}
	return markedForFilters
}

// blocked reports whether the guardrail finds its word. Once a caller marks anything, it reads only what is marked.
func (c *conversation) blocked() bool {
	if c.options.guardrail == "" {
		return false
	}
	var all, marked []string
	selective := false
	for _, m := range c.messages {
		for _, b := range m.blocks {
			all, selective = append(all, b.text), selective || b.mark != unmarked
			if b.mark == markedForFilters {
				marked = append(marked, b.text)
			}
			for _, tagged := range c.tagged(b.text) {
				marked, selective = append(marked, tagged), true
			}
		}
	}
	if selective {
		all = marked
	}
	return strings.Contains(strings.Join(all, "\n"), blockedWord)
}

// tagged returns the parts of a text that InvokeModel's input tags enclose.
func (c *conversation) tagged(text string) (parts []string) {
	if c.tagSuffix == "" {
		return nil
	}
	tag := "amazon-bedrock-guardrails-guardContent_" + c.tagSuffix + ">"
	for _, rest := range strings.Split(text, "<"+tag)[1:] {
		inside, _, _ := strings.Cut(rest, "</"+tag)
		parts = append(parts, inside)
	}
	return parts
}

// checkGuardrailRegion refuses the ARN of a guardrail outside the region that the request is signed for.
func (x *exchange) checkGuardrailRegion(guardrail string) *apiError {
	arn, scope := strings.Split(guardrail, ":"), strings.Split(x.r.Header.Get("Authorization"), "/")
	if len(arn) > 3 && len(scope) > 2 && arn[3] != scope[2] {
		return invalid("The guardrail identifier or version provided in the request does not exist.")
	}
	return nil
}
