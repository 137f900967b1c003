package shape

import (
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// alternate joins a speaker's consecutive turns, and has the user speak first, as Converse demands.
func (p *pass) alternate() {
	if p.layout != &converseLayout {
		return
	}
	turns, repeats := p.conversation(), false
	for i := 1; i < turns.Len() && !repeats; i++ {
		repeats = joinable(turns.At(i-1), turns.At(i))
	}
	opens := hub.Role(turns.At(0)) == "assistant"
	if !repeats && !opens || !p.reserve() {
		return
	}
	joined := p.joinTurns(turns.List())
	if repeats {
		p.byProtocol(hub.RuleReshaped, "turns")
	}
	if opens {
		joined = slices.Insert(joined, 0, p.say("user", noContent))
		p.byProtocol(hub.RuleAdded, "placeholder_text")
	}
	p.setConversation(joined)
}

func joinable(a, b j.Value) bool {
	role := hub.Role(a)
	return (role == "user" || role == "assistant") && role == hub.Role(b) && !a.Get("tool_calls").Present() && !b.Get("tool_calls").Present()
}

func (p *pass) joinTurns(turns []j.Value) (joined []j.Value) {
	for len(turns) > 0 {
		run := 1
		for run < len(turns) && joinable(turns[0], turns[run]) {
			run++
		}
		turn := turns[0]
		if run > 1 {
			turn = withBlocks(turn, p.gather(turns[:run]))
		}
		joined, turns = append(joined, turn), turns[run:]
	}
	return joined
}

// gather lists the blocks of several turns.
func (p *pass) gather(turns []j.Value) (blocks []j.Value) {
	for _, turn := range turns {
		blocks = append(blocks, p.contentOf(turn)...)
	}
	return blocks
}

// What stands between the two halves of a turn, so that roles still alternate.
var (
	afterResults = j.String("I have the tool results.")
	beforeCalls  = j.String("Go on.")
)

// separateToolBlocks gives tool calls and results turns of their own, for a model that takes nothing beside them.
func (p *pass) separateToolBlocks() {
	alone := refused(p.facts.Placement.TextBesideToolBlocks)
	withoutDocuments := refused(p.facts.Placement.TextDocumentsBesideResults) && p.layout == &converseLayout && p.found.kinds[kindDocument]
	if !alone && !withoutDocuments || !p.found.kinds[kindCall] || p.layout == &responsesLayout {
		return
	}
	turns := p.conversation()
	var fitted []j.Value // nil until something changes
	for i, turn := range turns.Items() {
		var parts []j.Value
		switch content := turn.Get("content"); {
		case !alone && !holdsTextDocument(content):
		case p.flat && hub.Role(turn) == "user" && i > 0 && p.itemKind(turns.At(i-1)) == kindResult:
			parts = []j.Value{p.say("assistant", afterResults), turn}
		case p.flat && turn.Get("tool_calls").Len() > 0 && (content.Len() > 0 || !content.Blank()):
			parts = []j.Value{turn.Delete("tool_calls"), p.say("user", beforeCalls), hub.Message("assistant", j.Null).Set("tool_calls", turn.Get("tool_calls"))}
		case !p.speaks(content):
		case p.holds(content, kindResult):
			results, rest := p.partition(content.List(), kindResult)
			parts = []j.Value{withBlocks(turn, results), p.say("assistant", afterResults), withBlocks(turn, rest)}
		case p.holds(content, kindCall):
			calls, rest := p.partition(content.List(), kindCall)
			parts = []j.Value{withBlocks(turn, rest), p.say("user", beforeCalls), withBlocks(turn, calls)}
		}
		switch {
		case parts != nil && fitted == nil:
			if !p.reserve() {
				return
			}
			fitted = append(turns.List()[:i], parts...)
		case parts != nil:
			fitted = append(fitted, parts...)
		case fitted != nil:
			fitted = append(fitted, turn)
		}
	}
	if fitted != nil {
		p.setConversation(fitted)
		p.byModel(hub.RuleReshaped, "tool_turn")
	}
}

// speaks reports whether a list holds more than tool blocks, reasoning and markers.
func (p *pass) speaks(list j.Value) bool {
	for _, block := range list.Items() {
		if k := p.kindOf(block); k == kindText || k == kindOther || isMedia(k) {
			return true
		}
	}
	return false
}

// fitPrefill refuses a final assistant turn in Bedrock's own words, from which clients repair their requests.
func (p *pass) fitPrefill() {
	last := p.conversation().At(-1)
	if hub.Role(last) != "assistant" || p.r.Call.Count {
		return
	}
	content := last.Get("content")
	end := content.At(-1)
	switch kind := end.Type(); {
	case kind == "compaction" || kind == "server_tool_use" || strings.HasSuffix(kind, "_tool_result"): // a paused turn goes on
	case refused(p.facts.Placement.Prefill):
		p.fail(apierror.Invalid("%s: This model does not support assistant message prefill. The conversation must end with a user message.", p.turns))
	case !p.flat && p.r.To.TakesClaudeFields():
		// The Messages API refuses a prefill that ends in white space.
		text := end.Get("text").Or(content).Text()
		trimmed := strings.TrimRight(text, " \t\r\n")
		if trimmed == text {
			return
		}
		if content.Kind() == j.KindString {
			content = j.String(trimmed)
		} else {
			content = content.SetAt(content.Len()-1, end.Set("text", j.String(trimmed)))
		}
		p.body = p.body.Set(p.turns, p.conversation().SetAt(p.conversation().Len()-1, last.Set("content", content)))
		p.byProtocol(hub.RuleReshaped, "prefill")
	}
}
