package gateway_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// jsonObject is a JSON object of a generated document.
type jsonObject = map[string]any

// generator makes valid requests and replies. A seed always gives the same ones.
type generator struct {
	*rand.Rand
	serial int
}

func newGenerator(seed int) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func listOf[T any](g *generator, least, most int, item func() T) []T {
	list := make([]T, least+g.IntN(most-least+1))
	for i := range list {
		list[i] = item()
	}
	return list
}

func toJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSpace(text.String())
}

func (g *generator) maybe(object jsonObject, name string, value any) jsonObject {
	if g.IntN(3) == 0 {
		object[name] = value
	}
	return object
}

func (g *generator) name(prefix string) string {
	g.serial++
	return fmt.Sprint(prefix, g.serial)
}

// text is a JSON string, spelled in ways that an encoder would not choose.
func (g *generator) text() json.RawMessage {
	parts := listOf(g, 0, 4, func() string {
		return pick(g, " ", "word", "é", `\u00E9`, "e\u0301", "😀", `\ud83d\ude00`, "日本語", "\u202eא", "\u2028", "\ufeff",
			`\"`, `\\`, `\\u0041`, `\/`, `\n\n`, `\r\n`, `\t`, `\u0000`, `\ud83d `, "<a&b>", `data: {\"x\":1}`, "%s")
	})
	cut := g.IntN(len(parts) + 1)
	return json.RawMessage(`"` + strings.Join(parts[:cut], "") + "x" + strings.Join(parts[cut:], "") + `"`)
}

func (g *generator) base64() string {
	return base64.StdEncoding.EncodeToString(listOf(g, 1, 24, func() byte { return byte(g.Uint32()) }))
}

// input is a tool's arguments, with keys that mean something elsewhere and numbers that a float would change.
func (g *generator) input() jsonObject {
	input := jsonObject{}
	for range g.IntN(3) {
		input[pick(g, "city", " ", "type", "cache_control", "cachePoint", "a.b", "ключ")] = pick[any](g,
			g.text(), json.Number("9007199254740993"), json.Number("1.50e+3"), nil, false, []any{}, jsonObject{"text": []any{g.text(), nil}})
	}
	return input
}

func (g *generator) schema() jsonObject {
	return jsonObject{"type": "object", "additionalProperties": false, "required": []string{"city"},
		"properties": jsonObject{"city": jsonObject{"type": "string", "description": g.text()}}}
}

func (g *generator) textBlock() jsonObject { return jsonObject{"type": "text", "text": g.text()} }

func (g *generator) image() jsonObject {
	return jsonObject{"type": "image", "source": jsonObject{
		"type": "base64", "media_type": "image/" + pick(g, "png", "jpeg", "gif", "webp"), "data": g.base64()}}
}

func (g *generator) document() jsonObject {
	source := pick(g,
		jsonObject{"type": "base64", "media_type": "application/pdf", "data": g.base64()},
		jsonObject{"type": "text", "media_type": "text/plain", "data": g.text()},
		jsonObject{"type": "content", "content": listOf(g, 1, 2, g.textBlock)})
	document := jsonObject{"type": "document", "source": source, "title": g.name("Report ")}
	// On Converse a PDF gains citations, and passages need them, so only those that have them come back the same.
	if g.IntN(2) == 0 || source["type"] != "text" {
		document["citations"] = jsonObject{"enabled": true}
	}
	return g.maybe(document, "context", g.text())
}

func (g *generator) searchResult() jsonObject {
	return g.maybe(jsonObject{"type": "search_result", "source": g.text(), "title": g.text(), "content": listOf(g, 1, 2, g.textBlock)},
		"citations", jsonObject{"enabled": true})
}

func (g *generator) citation() jsonObject {
	citation := pick(g,
		jsonObject{"type": "char_location", "start_char_index": g.IntN(9), "end_char_index": 9 + g.IntN(9)},
		jsonObject{"type": "page_location", "start_page_number": 1, "end_page_number": 2 + g.IntN(9)},
		jsonObject{"type": "content_block_location", "start_block_index": 0, "end_block_index": 1 + g.IntN(9)})
	citation["cited_text"], citation["document_index"], citation["document_title"] = g.text(), g.IntN(3), g.text()
	return citation
}

// request is a Messages request for Claude that both protocols can carry.
func (g *generator) request(model string) jsonObject {
	request := jsonObject{"model": model, "max_tokens": 2000 + g.IntN(30000)}
	marker, markers := pick(g, jsonObject{"type": "ephemeral"}, jsonObject{"type": "ephemeral", "ttl": "5m"}, jsonObject{"type": "ephemeral", "ttl": "1h"}), 0
	mark := func(blocks []jsonObject) []jsonObject {
		for _, block := range blocks {
			// On Converse a marker moves off a text document, and so would not come back the same.
			source, _ := block["source"].(jsonObject)
			if markers < 4 && g.IntN(6) == 0 && (source == nil || source["type"] == "base64") {
				block["cache_control"] = marker
				markers++
			}
		}
		return blocks
	}
	thinking := g.IntN(2) == 0
	if thinking {
		request["thinking"] = jsonObject{"type": "enabled", "budget_tokens": 1024 + g.IntN(900)}
	} else {
		g.maybe(request, pick(g, "temperature", "top_p"), pick[json.Number](g, "0", "0.70", "1"))
		g.maybe(request, "top_k", 1+g.IntN(50))
	}
	g.maybe(request, "stop_sequences", listOf(g, 1, 2, g.text))
	g.maybe(request, "output_config", jsonObject{"format": jsonObject{"type": "json_schema", "schema": g.schema()}})
	if g.IntN(2) == 0 {
		request["system"] = pick[any](g, g.text(), mark(listOf(g, 1, 3, g.textBlock)))
	}
	tools := mark(listOf(g, 0, 3, func() jsonObject {
		return g.maybe(g.maybe(jsonObject{"name": g.name("get-tool_"), "input_schema": g.schema()}, "description", g.text()), "strict", true)
	}))
	if len(tools) > 0 {
		request["tools"] = tools
		choice := jsonObject{"type": "auto"}
		if !thinking {
			choice = pick(g, choice, jsonObject{"type": "any"}, jsonObject{"type": "tool", "name": tools[0]["name"]})
		}
		if g.IntN(2) == 0 {
			request["tool_choice"] = g.maybe(choice, "disable_parallel_tool_use", true)
		}
	}

	var turns, results []jsonObject
	for left := g.IntN(4); ; left-- {
		said := append(listOf(g, 0, 2, func() jsonObject { return pick(g, g.image, g.document, g.searchResult)() }), g.textBlock())
		switch {
		case len(results) == 0:
			turns = append(turns, jsonObject{"role": "user", "content": pick[any](g, g.text(), mark(said))})
		case g.IntN(2) == 0:
			for _, block := range said {
				if block["type"] == "document" { // on Converse, one without citations moves to a turn of its own
					block["citations"] = jsonObject{"enabled": true}
				}
			}
			turns = append(turns, jsonObject{"role": "user", "content": mark(append(results, said...))})
		default: // some clients send a turn for each result
			for _, result := range mark(results) {
				turns = append(turns, jsonObject{"role": "user", "content": []jsonObject{result}})
			}
		}
		if left == 0 {
			request["messages"] = turns
			return request
		}
		var thoughts []jsonObject
		if thinking {
			thoughts = listOf(g, 1, 2, func() jsonObject {
				return pick(g, jsonObject{"type": "redacted_thinking", "data": g.base64()},
					jsonObject{"type": "thinking", "thinking": pick[any](g, "", g.text()), "signature": g.base64()})
			})
		}
		answer := []jsonObject{g.maybe(g.textBlock(), "citations", listOf(g, 1, 2, g.citation))}
		results = nil
		for range g.IntN(len(tools) + 1) {
			id := g.name("toolu_")
			answer = append(answer, jsonObject{"type": "tool_use", "id": id, "name": pick(g, tools...)["name"], "input": g.input()})
			content := pick[any](g, g.text(), listOf(g, 1, 2, func() jsonObject { return pick(g, g.textBlock, g.image, g.document, g.searchResult)() }))
			results = append(results, g.maybe(jsonObject{"type": "tool_result", "tool_use_id": id, "content": content}, "is_error", true))
		}
		turns = append(turns, jsonObject{"role": "assistant", "content": append(thoughts, mark(answer)...)})
	}
}

// reply is what a model might say.
func (g *generator) reply() gist {
	text := func() (text string) {
		if err := json.Unmarshal(g.text(), &text); err != nil {
			panic(err)
		}
		return text
	}
	cite := func() gistCitation {
		return gistCitation{Title: text(), Text: text(), Document: g.Int64N(3), Start: g.Int64N(9), End: 9 + g.Int64N(9)}
	}
	reply := gist{
		Stop:  pick(g, "end_turn", "tool_use", "max_tokens", "stop_sequence", "refusal", "model_context_window_exceeded"),
		Input: 1 + g.Int64N(99), Output: 1 + g.Int64N(99), CacheRead: g.Int64N(2) * 7000, CacheWrite: g.Int64N(2) * 300,
	}
	for range g.IntN(5) {
		reply.Blocks = append(reply.Blocks, pick(g,
			gistBlock{Kind: "text", Text: text()},
			gistBlock{Kind: "text", Text: text(), Citations: listOf(g, 1, 2, cite)},
			gistBlock{Kind: "thinking", Text: pick(g, "", text()), Signature: g.base64()},
			gistBlock{Kind: "redacted_thinking", Text: g.base64()},
			gistBlock{Kind: "tool_use", ID: g.name("toolu_"), Name: "weather", Text: gistJSON(toJSON(g.input()))}))
	}
	// A reason that contradicts the content would be corrected.
	switch calls := slices.ContainsFunc(reply.Blocks, func(b gistBlock) bool { return b.Kind == "tool_use" }); {
	case calls && reply.Stop == "end_turn":
		reply.Stop = "tool_use"
	case !calls && reply.Stop == "tool_use":
		reply.Stop = "end_turn"
	}
	return reply
}

// pieces cuts text between characters, as a model's deltas do.
func (g *generator) pieces(text string) (pieces []string) {
	for rest := []rune(text); len(rest) > 0; {
		n := 1 + g.IntN(len(rest))
		pieces, rest = append(pieces, string(rest[:n])), rest[n:]
	}
	return pieces
}
