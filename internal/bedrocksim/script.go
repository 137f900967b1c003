package bedrocksim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

const (
	runesPerDelta = 64
	maxQuoteRunes = 2000
	maxInputDepth = 8
)

// reply is the model's answer, before any protocol renders it.
type reply struct {
	steering
	id, model, stopReason     string
	blocks                    []replyBlock
	inputTokens, outputTokens int64
}

// replyBlock adds the pieces in which a stream delivers the block's text or input.
type replyBlock struct {
	block
	deltas []string
}

// script decides the reply. The same conversation always gets the same one.
func script(c *conversation, next seal, steer steering) *reply {
	r := &reply{steering: steer, id: fmt.Sprintf("%x", next.prefix[:10]), model: c.name(), stopReason: "end_turn", inputTokens: c.inputTokens()}
	if c.thinks() {
		r.add(thought(c, next))
	}
	results, prompt := c.results(), c.prompt()
	switch calls := chooseTools(c, prompt); {
	case steer.deltas > 0:
		r.addCounting(steer.deltas)
	case len(results) > 0:
		r.add(block{kind: kindText, text: quote(results)})
	case len(calls) > 0:
		r.stopReason = "tool_use"
		for i, t := range calls {
			input := sample(gjson.Parse(cmp.Or(t.schema, `{}`)), wordAfter(prompt, t.name), 0)
			r.add(block{kind: kindToolUse, id: fmt.Sprintf("toolu_bdrk_%s%02d", r.id, i), name: t.name, input: string(input)})
		}
	default:
		r.add(block{kind: kindText, text: fmt.Sprintf("Simulated reply (thinking=%s, effort=%s).", cmp.Or(c.thinking.kind, "none"), cmp.Or(c.currentEffort(), "none"))})
	}
	return r
}

func (r *reply) add(b block) {
	var deltas []string
	size := runesPerDelta
	if b.kind == kindToolUse {
		size = 8 // so that even a small input arrives as fragments that are not JSON alone
	}
	for piece := range slices.Chunk([]rune(b.text+b.input), size) {
		deltas = append(deltas, string(piece))
	}
	r.blocks = append(r.blocks, replyBlock{b, deltas})
	r.outputTokens += countTokens([]block{b})
}

func (r *reply) addCounting(n int) {
	deltas := make([]string, n)
	for i := range deltas {
		deltas[i] = fmt.Sprintf("word%d ", i+1)
	}
	r.blocks = append(r.blocks, replyBlock{block{kind: kindText, text: strings.Join(deltas, "")}, deltas})
	r.outputTokens += int64(n)
}

func thought(c *conversation, next seal) block {
	b := block{kind: kindThinking}
	if hidden := c.thinking.display == "omitted" || c.thinking.display == "" && c.modern(); !hidden {
		b.text = "Simulated thinking about the request."
	}
	next.text = digestOf(b.text)
	b.signature = next.signature()
	return b
}

func quote(results []block) string {
	var quotes []string
	for _, result := range results {
		quotes = append(quotes, fmt.Sprintf("The tool returned: %.*s", maxQuoteRunes, joinText(result.children)))
	}
	return strings.Join(quotes, "\n")
}

// chooseTools picks the forced tool, or else those that the prompt names.
func chooseTools(c *conversation, prompt string) []tool {
	if c.choice.kind == "none" {
		return nil
	}
	named := []string{c.choice.name}
	if c.choice.kind != "tool" {
		named = strings.FieldsFunc(prompt, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' })
	}
	calls := slices.DeleteFunc(slices.Clone(c.tools), func(t tool) bool { return !slices.Contains(named, t.name) })
	switch {
	case len(calls) == 0 && c.choice.forced():
		return c.tools[:1]
	case len(calls) > 1 && c.choice.single:
		return calls[:1]
	}
	return calls
}

// wordAfter finds a tool's argument: hello.txt in "Read hello.txt".
func wordAfter(prompt, name string) string {
	words := strings.Fields(prompt)
	if i := slices.Index(words, name); i >= 0 && i+1 < len(words) {
		return strings.TrimRight(words[i+1], ".,;:!?")
	}
	return "simulated"
}

// sample makes a value that fits a JSON schema, with only its required properties and text in every string.
func sample(schema gjson.Result, text string, depth int) jsontext.Value {
	if first := schema.Get("enum.0"); first.Exists() && depth > 0 {
		return jsontext.Value(first.Raw)
	}
	switch kind := cmp.Or(schema.Get("type.0").Str, schema.Get("type").Str); {
	case depth > maxInputDepth:
		return jsontext.Value("null")
	case kind == "object" || depth == 0:
		members, properties := map[string]jsontext.Value{}, schema.Get("properties").Map()
		for _, name := range schema.Get("required").Array() {
			if _, done := members[name.Str]; !done {
				members[name.Str] = sample(properties[name.Str], text, depth+1)
			}
		}
		return encode(members)
	case kind == "array":
		return encode([]jsontext.Value{sample(schema.Get("items"), text, depth+1)})
	case kind == "integer" || kind == "number":
		return jsontext.Value("1")
	case kind == "boolean":
		return jsontext.Value("true")
	}
	return encode(text)
}
