package property_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// conversation is a request in no dialect. Each caller writes as much of it as its API can say.
type conversation struct {
	system []part
	turns  []turn
	tools  []tool
	// choice is empty, auto, none, any, or the name of a tool.
	choice string
	// schema is that of the answer.
	schema            string
	stops             []string
	temperature, topP string
	limit             int
	effort            string
	budget, stream    bool
}

type turn struct {
	role  string
	parts []part
}

type kind int

const (
	text kind = iota
	image
	pdf
	note // a document of plain text
	thought
	call
	result
)

type part struct {
	kind kind
	// word is a text, a document's name or a call's id. No two parts of a conversation have the same, but for a call
	// and its result.
	word  string
	parts []part // of a result
	// donor picks the model whose reasoning a thought is.
	donor int
	// ttl is that of a cache marker on the part, and is empty if it has none.
	ttl string
	// odd is a mislabeled image, a failed result, or a call whose arguments were cut short.
	odd bool
}

type tool struct {
	name, schema, ttl string
	strict            bool
}

const (
	pngData  = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
	pdfData  = "JVBERi0xLjQKJSVFT0YK"
	noteText = "Shelf nine is empty."
	noteData = "U2hlbGYgbmluZSBpcyBlbXB0eS4="
)

var (
	// closedSchemas meet the rules of OpenAI's strict mode.
	closedSchemas = []string{
		`{"type":"object","properties":{"shelf":{"type":"string"}},"required":["shelf"],"additionalProperties":false}`,
		`{"type":"object","properties":{"n":{"type":"integer","minimum":1,"maximum":9},"minimum":{"type":"boolean"}},"required":["n","minimum"],"additionalProperties":false}`,
		`{"type":"object","properties":{"rows":{"type":"array","minItems":2,"maxItems":5,"items":{"$ref":"#/$defs/row"}}},"required":["rows"],"additionalProperties":false,` +
			`"$defs":{"row":{"type":"object","properties":{"kg":{"type":["number","null"],"exclusiveMinimum":0}},"required":["kg"],"additionalProperties":false}}}`,
	}
	openSchemas = []string{
		`{"type":"object","properties":{"path":{"type":"string","maxLength":80}}}`,
		`{"type":"object","anyOf":[{"properties":{"id":{"type":"integer"}},"required":["id"]},{"properties":{"title":{"type":"string"}},"required":["title"]}]}`,
		`{"oneOf":[{"type":"object","properties":{"id":{"type":"integer"}}},{"type":"object","properties":{"all":{"type":"boolean"}}}]}`,
		`{"type":"object"}`,
	}
	callIDs = []string{"toolu_01Abc%d", "call_%d", "tooluse_x-%d", "abcDEF%03d"}
)

type generator struct {
	*rand.Rand
	words, markers, documents int
	// ttl is that of every marker, since a longer one may not follow a shorter.
	ttl      string
	reasoned bool
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) word() string {
	g.words++
	return fmt.Sprintf("word%dx", g.words)
}

func (g *generator) marker() string {
	if g.ttl == "" || g.markers == 4 || !g.chance(35) {
		return ""
	}
	g.markers++
	return g.ttl
}

func (g *generator) text() part { return part{kind: text, word: g.word(), ttl: g.marker()} }

func (g *generator) userParts() []part {
	var parts []part
	if g.chance(10) {
		parts = append(parts, part{kind: image, odd: g.chance(30), ttl: g.marker()})
	}
	if g.chance(10) && g.documents < 5 {
		g.documents++
		parts = append(parts, part{kind: pick(g, pdf, note), word: fmt.Sprintf("file %d", g.documents), ttl: g.marker()})
	}
	parts = append(parts, g.text())
	if g.chance(25) {
		slices.Reverse(parts)
	}
	return parts
}

func (g *generator) assistant(calls int) turn {
	t := turn{role: "assistant"}
	if !g.reasoned && g.chance(30) {
		g.reasoned = true
		t.parts = append(t.parts, part{kind: thought, donor: g.IntN(len(donors))})
	}
	if calls == 0 || g.chance(50) {
		t.parts = append(t.parts, g.text())
	}
	for range calls {
		g.words++
		t.parts = append(t.parts, part{kind: call, word: fmt.Sprintf(pick(g, callIDs...), g.words), odd: g.chance(10), ttl: g.marker()})
	}
	return t
}

func (g *generator) results(calls turn) turn {
	t := turn{role: "user"}
	for _, p := range calls.parts {
		if p.kind != call {
			continue
		}
		content := []part{{kind: text, word: g.word()}}
		if g.chance(20) {
			content = append(content, part{kind: image})
		}
		t.parts = append(t.parts, part{kind: result, word: p.word, parts: content, odd: g.chance(15), ttl: g.marker()})
	}
	if g.chance(35) {
		t.parts = append(t.parts, g.userParts()...)
	}
	return t
}

func (g *generator) tools(c *conversation) {
	for _, name := range []string{"lookup", "weigh_item", "mcp__shop__find-all"}[:1+g.IntN(3)] {
		t := tool{name: name, schema: pick(g, slices.Concat(closedSchemas, openSchemas)...), ttl: g.marker()}
		t.strict = slices.Contains(closedSchemas, t.schema) && g.chance(40)
		c.tools = append(c.tools, t)
	}
	if g.chance(30) {
		c.choice = pick(g, "auto", "none", "any", "lookup")
	}
}

func (g *generator) settings(c *conversation) {
	c.stream, c.limit = g.chance(50), pick(g, 0, 0, 1, 300, 4096, 32_000, 200_000)
	if g.chance(12) && !c.forced() {
		c.schema = pick(g, closedSchemas...)
	}
	if g.chance(25) {
		c.stops = pick(g, []string{"END"}, []string{"\nResult:", "</done>"}, []string{"\n"}, []string{"END", " "})
	}
	if g.chance(30) {
		c.effort = pick(g, "low", "medium", "high", "xhigh")
		c.budget = g.chance(40) && c.limit > 2048 && !c.forced() && !c.has(call)
		return
	}
	c.temperature, c.topP = pick(g, "", "", "0", "0.7", "1"), pick(g, "", "", "", "0.9")
}

// generate makes the same conversation for the same seed.
func generate(seed int) *conversation {
	g, c := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}, &conversation{}
	g.ttl = pick(g, "", "", "5m", "5m", "1h")
	if g.chance(65) {
		g.tools(c)
	}
	for range g.IntN(3) {
		c.system = append(c.system, g.text())
	}
	c.turns = []turn{{"user", g.userParts()}}
	instruct := func() {
		if g.chance(10) {
			c.turns = append(c.turns, turn{"system", []part{{kind: text, word: g.word()}}})
		}
	}
	for range g.IntN(4) {
		instruct()
		if len(c.tools) > 0 && g.chance(65) {
			calls := g.assistant(1 + g.IntN(3))
			c.turns = append(c.turns, calls, g.results(calls))
			continue
		}
		c.turns = append(c.turns, g.assistant(0))
		instruct()
		c.turns = append(c.turns, turn{"user", g.userParts()})
	}
	instruct()
	g.settings(c)
	return c
}

func (c *conversation) forced() bool {
	return c.choice != "" && c.choice != "auto" && c.choice != "none"
}

// parts lists every part, with those inside results.
func (c *conversation) parts() []part {
	all := slices.Clone(c.system)
	for _, t := range c.turns {
		for _, p := range t.parts {
			all = append(append(all, p), p.parts...)
		}
	}
	return all
}

func (c *conversation) has(k kind) bool {
	return slices.ContainsFunc(c.parts(), func(p part) bool { return p.kind == k })
}
