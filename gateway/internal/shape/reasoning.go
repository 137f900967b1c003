package shape

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// The values of the fact thinking.replay.
const (
	replayNone      = "None"
	replayUnsigned  = "Unsigned"
	replaySigned    = "Signed"
	replayEncrypted = "Encrypted"
)

const reasoningDetail = "reasoning_history"

// formOf says which models can take a block of reasoning back.
func (p *pass) formOf(block j.Value) string {
	reasoning := block.Get("reasoningContent")
	switch {
	case !block.Get("encrypted_content").Blank():
		return replayEncrypted
	case reasoning.Get("redactedContent").Present() && p.facts.Thinking.Replay != replaySigned && !p.r.To.TakesClaudeFields():
		return replayEncrypted // Converse has one field for this and for redacted thinking
	case reasoning.Get("redactedContent").Present(), !reasoning.Get("reasoningText", "signature").Blank(),
		block.Type() == "redacted_thinking", !block.Get("signature").Blank():
		return replaySigned
	}
	return replayUnsigned
}

// fitReasoning leaves out the reasoning of earlier turns that the model cannot take back.
func (p *pass) fitReasoning() {
	replay := p.facts.Thinking.Replay
	if p.layout == &chatLayout {
		// The gateway gives signed and encrypted reasoning to Chat callers in the first, which no model takes on Chat.
		names := []string{"reasoning_details", "reasoning_content", "reasoning"}
		if replay == "" || replay == replayUnsigned {
			names = names[:1]
		}
		p.mapTurns(func(_ int, turn j.Value) j.Value {
			for _, name := range names {
				if turn.Get(name).Present() {
					turn = turn.Delete(name)
					p.lose(hub.RuleDropped, reasoningDetail)
				}
			}
			return turn
		})
	}
	if !p.found.kinds[kindReasoning] || replay == "" && !p.r.To.ForeignReasoning {
		return
	}
	takes := func(block j.Value) bool {
		switch form := p.formOf(block); {
		case form == replayEncrypted && (p.r.To.ForeignReasoning || replay == replayNone):
			// It is no loss, since this target could never read it. A strict route could not fail over otherwise.
			p.r.Changes.Add(hub.RuleDropped, reasoningDetail, "its encryption for another model, region or account")
		case replay == "" || form == replay:
			return true
		case p.flat && form == replayEncrypted:
			return true // Responses gives any model's reasoning in this form, on request
		case p.flat && replay != replayNone && p.r.To.Route.Spec.AllowStore && block.Get("id").Present():
			return true // Bedrock may have stored it
		default:
			p.lose(hub.RuleDropped, reasoningDetail)
		}
		return false
	}
	orphaned := false
	p.mapTurns(func(_ int, turn j.Value) j.Value {
		switch {
		case p.itemKind(turn) == kindReasoning:
			if orphaned = !takes(turn); orphaned {
				return j.Value{}
			}
			if replay == replayEncrypted && turn.Get("content").Len() > 0 {
				p.byModel(hub.RuleDropped, "input[].content") // the encrypted form holds the same
				return turn.Delete("content")
			}
			return turn
		case p.flat:
			// An item that is known by its id is refused without the reasoning that led to it.
			if orphaned = orphaned && p.speaker(turn) == "assistant"; orphaned {
				return turn.Delete("id")
			}
			return turn
		}
		return turn.Set("content", turn.Get("content").Map(func(_ int, block j.Value) j.Value {
			if p.kindOf(block) == kindReasoning && !takes(block) {
				return j.Value{}
			}
			return block
		}))
	})
}
