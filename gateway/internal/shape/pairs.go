package shape

import (
	"slices"
	"strconv"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// pairCalls gives every tool call one result, where the protocol wants it, and makes text of a result that answers no
// call. Clients break pairs when they trim a history, or when a user interrupts a tool.
func (p *pass) pairCalls() {
	if !p.found.kinds[kindCall] && !p.found.kinds[kindResult] || p.plainlyPaired() || !p.reserve() {
		return
	}
	m := matcher{used: map[string]int{}, waiting: map[string][]*openCall{}}
	var turns []j.Value
	if p.flat {
		turns = p.pairItems(&m)
	} else {
		turns = p.pairBlocks(&m)
	}
	if !slices.EqualFunc(turns, p.conversation().List(), j.Value.Same) {
		p.setConversation(turns)
	}
}

// plainlyPaired is the quick check, which allocates nothing for a conversation of ordinary length. It passes one whose
// ids are unique and whose results come straight after their calls.
func (p *pass) plainlyPaired() bool {
	const maxOpen = 64 // keeps the search short
	ids, open := make([]string, 0, 256), make([]string, 0, maxOpen)
	paired, answering := true, false
	step := func(block j.Value, k kind, speaker string) {
		switch {
		case k == kindMarker:
		case k == kindResult:
			i := slices.Index(open, p.resultID.get(block).Text())
			if paired = paired && i >= 0; paired {
				open = slices.Delete(open, i, i+1)
			}
			answering = len(open) > 0
		case len(open) > 0 && (answering || speaker != "assistant"), len(open) == maxOpen:
			paired = false
		case k == kindCall:
			id := p.callID.get(block).Text()
			ids, open, paired = append(ids, id), append(open, id), paired && id != ""
		}
	}
	for _, turn := range p.conversation().Items() {
		speaker, content := p.speaker(turn), turn.Get("content")
		if p.flat || content.Kind() == j.KindString {
			step(turn, p.itemKind(turn), speaker)
			content = turn.Get("tool_calls")
		}
		for _, block := range content.Items() {
			step(block, p.kindOf(block), speaker)
		}
		answering = answering || p.layout == &chatLayout && len(open) > 0
	}
	slices.Sort(ids)
	return paired && len(open) == 0 && len(slices.Compact(ids)) == len(ids)
}

// openCall is a tool call, and its result once that is found.
type openCall struct {
	call, id, result j.Value
	// turn is the place of the turn that holds the call.
	turn int
}

// matcher finds each result's call.
type matcher struct {
	// used counts the calls that had an id.
	used map[string]int
	// calls are those since the last reset, and waiting those without a result, by the id that the caller gave them.
	calls   []*openCall
	waiting map[string][]*openCall
}

// open notes a call. One whose id is taken or empty gets a new one, where the protocol demands that.
// A flat protocol may take a repeated id, so there only a translated request's are changed.
func (p *pass) open(m *matcher, call j.Value, turn int) j.Value {
	id := p.callID.get(call).Text()
	m.used[id]++
	if (!p.flat || p.r.Translation != nil) && (m.used[id] > 1 || id == "") {
		call = p.callID.set(call, j.String(shortID(id+" "+strconv.Itoa(m.used[id]))))
		p.byProtocol(hub.RuleReshaped, "tool_id")
	}
	opened := &openCall{call: call, id: p.callID.get(call), turn: turn}
	m.calls, m.waiting[id] = append(m.calls, opened), append(m.waiting[id], opened)
	return call
}

// answer gives a result to its call. It returns nothing if there is none.
func (p *pass) answer(m *matcher, result j.Value) *openCall {
	id := p.resultID.get(result).Text()
	waiting := m.waiting[id]
	if len(waiting) == 0 {
		return nil
	}
	call := waiting[0]
	m.waiting[id], call.result = waiting[1:], result
	if call.id.Text() != id {
		call.result = p.resultID.set(result, call.id)
	}
	return call
}

func (p *pass) standIn(call *openCall) j.Value {
	p.byProtocol(hub.RuleAdded, "tool_result")
	return p.missingResult(call.call, call.id)
}

func (m *matcher) reset() { m.calls, m.waiting = nil, map[string][]*openCall{} }

// asText gives the content of a result that answers no call as blocks of a user's turn.
func (p *pass) asText(result j.Value) []j.Value {
	p.byProtocol(hub.RuleReshaped, "tool_result")
	blocks := []j.Value{p.replace(result, resultLabel(p.resultID.get(result)))}
	for _, block := range p.blocks(p.resultContent.get(result)).Items() {
		switch k := p.kindOf(block); {
		case k == kindText && block.Get("text").Blank():
		case k == kindOther:
			blocks = append(blocks, p.text(j.String(block.Get("json").Or(block).String())))
		default:
			blocks = append(blocks, block)
		}
	}
	return blocks
}

func resultLabel(id j.Value) j.Value {
	return j.Concat(j.String("From the result of tool call "), id, j.String(":"))
}

// pairBlocks works through rounds: the assistant's turns, and then all others up to its next.
func (p *pass) pairBlocks(m *matcher) (paired []j.Value) {
	turns := p.conversation().List()
	for len(turns) > 0 {
		for ; len(turns) > 0 && hub.Role(turns[0]) == "assistant"; turns = turns[1:] {
			paired = append(paired, turns[0].Set("content", turns[0].Get("content").Map(func(_ int, block j.Value) j.Value {
				if p.kindOf(block) != kindCall {
					return block
				}
				return p.open(m, block, 0)
			})))
		}
		end := 0
		for end < len(turns) && hub.Role(turns[end]) != "assistant" {
			end++
		}
		paired, turns = append(paired, p.answerRound(m, turns[:end])...), turns[end:]
		m.reset()
	}
	return paired
}

// answerRound returns the turns that follow the calls: as they are if all is well, and else with the user's joined.
func (p *pass) answerRound(m *matcher, turns []j.Value) []j.Value {
	var results, rest, others []j.Value
	changed, list := false, &rest
	for _, turn := range turns {
		if hub.Role(turn) != "user" {
			others = append(others, turn)
			continue
		}
		for _, block := range p.contentOf(turn) {
			k := p.kindOf(block)
			if k != kindResult {
				if k != kindMarker {
					list = &rest
				}
				*list = append(*list, block)
				continue
			}
			call := p.answer(m, block)
			if call == nil {
				changed, list, rest = true, &rest, append(rest, p.asText(block)...)
				continue
			}
			if len(rest) > 0 {
				changed = true
				p.byProtocol(hub.RuleReshaped, "tool_result_order")
			}
			changed, list, results = changed || !call.result.Same(block), &results, append(results, call.result)
		}
	}
	for _, call := range m.calls {
		if !call.result.Exists() {
			changed, results = true, append(results, p.standIn(call))
		}
	}
	if !changed {
		return turns
	}
	return append([]j.Value{withBlocks(hub.Message("user", j.Array()), results, rest)}, others...)
}

// pairItems is for a flat conversation. Chat wants each result straight after its call's message, while Responses
// takes it anywhere later, and may have the call in a stored response.
func (p *pass) pairItems(m *matcher) (paired []j.Value) {
	adjacent, stored := p.layout == &chatLayout, p.body.Get("previous_response_id").Present()
	turns := p.conversation().List()
	after := make([][]j.Value, len(turns))
	closeCalls := func() {
		end := 0
		for _, call := range m.calls {
			if call.result.Exists() {
				continue
			}
			for end = max(end, call.turn); !adjacent && end+1 < len(turns) && p.itemKind(turns[end+1]) == kindCall; {
				end++
			}
			after[end] = append(after[end], p.standIn(call))
		}
		m.reset()
	}
	lastTurn, answered := -1, false
	for i, turn := range turns {
		k := p.itemKind(turn)
		if adjacent && answered && hub.Role(turn) == "assistant" {
			closeCalls()
		}
		answered = p.speaker(turn) != "assistant"
		if k == kindCall {
			turns[i] = p.open(m, turn, i)
		}
		if calls := turn.Get("tool_calls"); calls.Len() > 0 {
			turns[i] = turn.Set("tool_calls", calls.Map(func(_ int, call j.Value) j.Value { return p.open(m, call, i) }))
		}
		if k != kindResult {
			lastTurn = i
			continue
		}
		switch call := p.answer(m, turn); {
		case call != nil && adjacent:
			if call.turn != lastTurn {
				p.byProtocol(hub.RuleReshaped, "tool_result_order")
			}
			after[call.turn], turns[i] = append(after[call.turn], call.result), j.Value{}
		case call != nil:
			turns[i] = call.result
		case call == nil && (adjacent || !stored && m.used[p.resultID.get(turn).Text()] == 0):
			turns[i] = hub.Message("user", j.Array(p.asText(turn)...))
		}
	}
	closeCalls()
	for i, turn := range turns {
		if turn.Exists() {
			paired = append(paired, turn)
		}
		paired = append(paired, after[i]...)
	}
	return paired
}
