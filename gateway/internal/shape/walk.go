package shape

import (
	"fmt"
	"slices"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// place is where a block stands.
type place struct {
	// turn and index count from zero. The index is negative for an item of a flat conversation.
	turn, index int
	inResult    bool
}

// name gives a place as the dialect's own errors would.
func (p *pass) name(at place) string {
	switch {
	case p.r.Translation != nil && p.r.Call.Body.Get("input").Exists():
		return "input" // the hub's turns are not numbered as the caller's
	case p.r.Translation != nil:
		return "messages"
	case p.flat:
		return fmt.Sprintf("%s[%d].content[%d]", p.turns, at.turn, at.index)
	}
	return fmt.Sprintf("%s.%d.content.%d", p.turns, at.turn, at.index)
}

func (p *pass) conversation() j.Value { return p.body.Get(p.turns) }

func (p *pass) setConversation(turns []j.Value) { p.body = p.body.Set(p.turns, j.Array(turns...)) }

func (p *pass) mapTurns(edit func(i int, turn j.Value) j.Value) {
	p.body = p.body.Set(p.turns, p.conversation().Map(edit))
}

// mapBlocks edits every block of the conversation, those inside a tool result before the result. An absent value
// removes the block.
func (p *pass) mapBlocks(edit func(block j.Value, k kind, at place) j.Value) {
	visit := func(block j.Value, k kind, at place) j.Value {
		if k == kindResult {
			block = p.resultContent.set(block, p.resultContent.get(block).Map(func(_ int, inner j.Value) j.Value {
				return edit(inner, p.kindOf(inner), place{at.turn, at.index, true})
			}))
		}
		return edit(block, k, at)
	}
	p.mapTurns(func(i int, turn j.Value) j.Value {
		if k := p.itemKind(turn); k != kindOther {
			return visit(turn, k, place{turn: i, index: -1})
		}
		for _, list := range [...]string{"content", "tool_calls"} {
			turn = turn.Set(list, turn.Get(list).Map(func(index int, block j.Value) j.Value {
				return visit(block, p.kindOf(block), place{turn: i, index: index})
			}))
		}
		return turn
	})
}

// itemKind is kindOther for a turn, which is all that a conversation holds unless it is flat.
func (p *pass) itemKind(item j.Value) kind {
	if !p.flat {
		return kindOther
	}
	return p.kindOf(item)
}

// speaker is user, assistant or system for a turn, and for an item that belongs to one.
func (p *pass) speaker(item j.Value) string {
	switch p.itemKind(item) {
	case kindCall, kindReasoning:
		return "assistant"
	case kindResult:
		return "user"
	}
	if role := hub.Role(item); role != "developer" {
		return role
	}
	return "system"
}

// survey is what one walk found, so that a step with nothing to do needs no walk of its own.
type survey struct {
	kinds                 [kindMarker + 1]bool
	resultMedia, oddNames bool
	// badBlocks is set if mendBlocks has work.
	badBlocks bool
	markers   bool
}

func (p *pass) survey() {
	found, limits := &p.found, p.nameLimits()
	p.mapBlocks(func(block j.Value, k kind, at place) j.Value {
		found.kinds[k] = true
		found.resultMedia = found.resultMedia || at.inResult && isMedia(k)
		found.markers = found.markers || block.Get(p.marker).Present()
		found.badBlocks = found.badBlocks || !p.flat && p.isSuspect(block, k, at)
		switch k {
		case kindCall:
			found.oddNames = found.oddNames || !limits.takesName(p.callName.get(block)) || !limits.takesID(p.callID.get(block).Text())
		case kindResult:
			found.oddNames = found.oddNames || !limits.takesID(p.resultID.get(block).Text())
		}
		return block
	})
}

func isMedia(k kind) bool { return k == kindImage || k == kindDocument }

// holds reports whether a list has a block of a kind.
func (p *pass) holds(list j.Value, k kind) bool {
	for _, block := range list.Items() {
		if p.kindOf(block) == k {
			return true
		}
	}
	return false
}

// partition parts a list into the blocks of one kind and the rest. A marker block stays with the block before it.
func (p *pass) partition(blocks []j.Value, k kind) (chosen, rest []j.Value) {
	list := &rest
	for _, block := range blocks {
		switch p.kindOf(block) {
		case k:
			list = &chosen
		case kindMarker:
		default:
			list = &rest
		}
		*list = append(*list, block)
	}
	return chosen, rest
}

// withBlocks gives a turn other content.
func withBlocks(turn j.Value, lists ...[]j.Value) j.Value {
	return turn.Set("content", j.Array(slices.Concat(lists...)...))
}

// contentOf is a turn's blocks.
func (p *pass) contentOf(turn j.Value) []j.Value { return p.blocks(turn.Get("content")).List() }

// replace makes a text block that takes another's place, and its cache marker.
func (p *pass) replace(block, text j.Value) j.Value {
	return p.text(text).Set(p.marker, block.Get(p.marker))
}
