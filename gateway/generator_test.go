package gateway_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
)

// genObject is a JSON object of a generated document.
type genObject = map[string]any

// generator makes valid requests and replies. A seed always gives the same ones.
type generator struct {
	*rand.Rand
	serial int
}

func newGenerator(seed int) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
}

func genPick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func genList[T any](g *generator, least, most int, item func() T) []T {
	list := make([]T, least+g.IntN(most-least+1))
	for i := range list {
		list[i] = item()
	}
	return list
}

func genJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSpace(text.String())
}

func (g *generator) maybe(object genObject, name string, value any) genObject {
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
	parts := genList(g, 0, 4, func() string {
		return genPick(g, " ", "word", "é", `\u00E9`, "e\u0301", "😀", `\ud83d\ude00`, "日本語", "\u202eא", "\u2028", "\ufeff",
			`\"`, `\\`, `\\u0041`, `\/`, `\n\n`, `\r\n`, `\t`, `\u0000`, `\ud83d `, "<a&b>", `data: {\"x\":1}`, "%s")
	})
	cut := g.IntN(len(parts) + 1)
	return json.RawMessage(`"` + strings.Join(parts[:cut], "") + "x" + strings.Join(parts[cut:], "") + `"`)
}

func (g *generator) base64() string {
	return base64.StdEncoding.EncodeToString(genList(g, 1, 24, func() byte { return byte(g.Uint32()) }))
}

// input is a tool's arguments, with keys that mean something elsewhere and numbers that a float would change.
func (g *generator) input() genObject {
	input := genObject{}
	for range g.IntN(3) {
		input[genPick(g, "city", "", "type", "cache_control", "cachePoint", "a.b", "ключ")] = genPick[any](g,
			g.text(), json.Number("9007199254740993"), json.Number("1.50e+3"), nil, false, []any{}, genObject{"text": []any{g.text(), nil}})
	}
	return input
}

func (g *generator) schema() genObject {
	return genObject{"type": "object", "additionalProperties": false, "required": []string{"city"},
		"properties": genObject{"city": genObject{"type": "string", "description": g.text()}}}
}

func (g *generator) textBlock() genObject { return genObject{"type": "text", "text": g.text()} }

func (g *generator) image() genObject {
	return genObject{"type": "image", "source": genObject{
		"type": "base64", "media_type": "image/" + genPick(g, "png", "jpeg", "gif", "webp"), "data": g.base64()}}
}

func (g *generator) document() genObject {
	source := genPick(g,
		genObject{"type": "base64", "media_type": "application/pdf", "data": g.base64()},
		genObject{"type": "text", "media_type": "text/plain", "data": g.text()},
		genObject{"type": "content", "content": genList(g, 1, 2, g.textBlock)})
	document := genObject{"type": "document", "source": source, "title": g.name("Report ")}
	if g.IntN(2) == 0 {
		document["citations"] = genObject{"enabled": true}
	}
	return g.maybe(document, "context", g.text())
}

func (g *generator) searchResult() genObject {
	return g.maybe(genObject{"type": "search_result", "source": g.text(), "title": g.text(), "content": genList(g, 1, 2, g.textBlock)},
		"citations", genObject{"enabled": true})
}

func (g *generator) citation() genObject {
	citation := genPick(g,
		genObject{"type": "char_location", "start_char_index": g.IntN(9), "end_char_index": 9 + g.IntN(9)},
		genObject{"type": "page_location", "start_page_number": 1, "end_page_number": 2 + g.IntN(9)},
		genObject{"type": "content_block_location", "start_block_index": 0, "end_block_index": 1 + g.IntN(9)})
	citation["cited_text"], citation["document_index"], citation["document_title"] = g.text(), g.IntN(3), g.text()
	return citation
}

// request is a Messages request for Claude that both protocols can carry.
func (g *generator) request(model string) genObject {
	request := genObject{"model": model, "max_tokens": 2000 + g.IntN(30000)}
	marker, markers := genPick(g, genObject{"type": "ephemeral"}, genObject{"type": "ephemeral", "ttl": "5m"}, genObject{"type": "ephemeral", "ttl": "1h"}), 0
	mark := func(blocks []genObject) []genObject {
		for _, block := range blocks {
			if markers < 4 && g.IntN(6) == 0 {
				block["cache_control"] = marker
				markers++
			}
		}
		return blocks
	}
	thinking := g.IntN(2) == 0
	if thinking {
		request["thinking"] = genObject{"type": "enabled", "budget_tokens": 1024 + g.IntN(900)}
	} else {
		g.maybe(request, genPick(g, "temperature", "top_p"), genPick[json.Number](g, "0", "0.70", "1"))
		g.maybe(request, "top_k", 1+g.IntN(50))
	}
	g.maybe(request, "stop_sequences", genList(g, 1, 2, g.text))
	g.maybe(request, "output_config", genObject{"format": genObject{"type": "json_schema", "schema": g.schema()}})
	if g.IntN(2) == 0 {
		request["system"] = genPick[any](g, g.text(), mark(genList(g, 1, 3, g.textBlock)))
	}
	tools := mark(genList(g, 0, 3, func() genObject {
		return g.maybe(g.maybe(genObject{"name": g.name("get-tool_"), "input_schema": g.schema()}, "description", g.text()), "strict", true)
	}))
	if len(tools) > 0 {
		request["tools"] = tools
		choice := genObject{"type": "auto"}
		if !thinking {
			choice = genPick(g, choice, genObject{"type": "any"}, genObject{"type": "tool", "name": tools[0]["name"]})
		}
		if g.IntN(2) == 0 {
			request["tool_choice"] = g.maybe(choice, "disable_parallel_tool_use", true)
		}
	}

	var turns, results []genObject
	for left := g.IntN(4); ; left-- {
		said := append(genList(g, 0, 2, func() genObject { return genPick(g, g.image, g.document, g.searchResult)() }), g.textBlock())
		switch {
		case len(results) == 0:
			turns = append(turns, genObject{"role": "user", "content": genPick[any](g, g.text(), mark(said))})
		case g.IntN(2) == 0:
			turns = append(turns, genObject{"role": "user", "content": mark(append(results, said...))})
		default: // some clients send a turn for each result
			for _, result := range mark(results) {
				turns = append(turns, genObject{"role": "user", "content": []genObject{result}})
			}
		}
		if left == 0 {
			request["messages"] = turns
			return request
		}
		var thoughts []genObject
		if thinking {
			thoughts = genList(g, 1, 2, func() genObject {
				return genPick(g, genObject{"type": "redacted_thinking", "data": g.base64()},
					genObject{"type": "thinking", "thinking": genPick[any](g, "", g.text()), "signature": g.base64()})
			})
		}
		answer := []genObject{g.maybe(g.textBlock(), "citations", genList(g, 1, 2, g.citation))}
		results = nil
		for range g.IntN(len(tools) + 1) {
			id := g.name("toolu_")
			answer = append(answer, genObject{"type": "tool_use", "id": id, "name": genPick(g, tools...)["name"], "input": g.input()})
			content := genPick[any](g, g.text(), genList(g, 1, 2, func() genObject { return genPick(g, g.textBlock, g.image, g.document, g.searchResult)() }))
			results = append(results, g.maybe(genObject{"type": "tool_result", "tool_use_id": id, "content": content}, "is_error", true))
		}
		turns = append(turns, genObject{"role": "assistant", "content": append(thoughts, mark(answer)...)})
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
		Stop:  genPick(g, "end_turn", "tool_use", "max_tokens", "stop_sequence", "refusal", "model_context_window_exceeded"),
		Input: 1 + g.Int64N(99), Output: 1 + g.Int64N(99), CacheRead: g.Int64N(2) * 7000, CacheWrite: g.Int64N(2) * 300,
	}
	for range g.IntN(5) {
		reply.Blocks = append(reply.Blocks, genPick(g,
			gistBlock{Kind: "text", Text: text()},
			gistBlock{Kind: "text", Text: text(), Citations: genList(g, 1, 2, cite)},
			gistBlock{Kind: "thinking", Text: genPick(g, "", text()), Signature: g.base64()},
			gistBlock{Kind: "redacted_thinking", Text: g.base64()},
			gistBlock{Kind: "tool_use", ID: g.name("toolu_"), Name: "weather", Text: gistJSON(genJSON(g.input()))}))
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
