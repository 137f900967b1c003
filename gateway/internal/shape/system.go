package shape

import (
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// FitSystemMessages is for a request in the hub's shape, whose betas depend on which system messages are left.
func FitSystemMessages(r *hub.Request) {
	p := newPass(r, &messagesLayout, r.Body)
	p.fitSystemMessages()
	r.Body = p.body
}

// promptLength counts the items that open a flat conversation as its system prompt.
func (p *pass) promptLength() (n int) {
	for turns := p.conversation(); p.flat && p.speaker(turns.At(n)) == "system"; {
		n++
	}
	return n
}

// fitSystemPrompt has the system prompt open the first user turn, for a model that takes none.
func (p *pass) fitSystemPrompt() {
	if !refused(p.facts.Placement.SystemPrompt) {
		return
	}
	leading, field := p.promptLength(), p.body.Get(p.system).OmitEmpty()
	if leading == 0 && !field.Exists() || !p.reserve() {
		return
	}
	turns := p.conversation().List()
	if text := p.conversation(); text.Kind() == j.KindString {
		turns = []j.Value{hub.Message("user", text)}
	}
	prompt := p.blocks(field).List()
	for _, turn := range turns[:leading] {
		prompt = append(prompt, p.contentOf(turn)...)
	}
	turns = turns[leading:]
	if len(turns) == 0 || hub.Role(turns[0]) != "user" {
		turns = slices.Insert(turns, 0, hub.Message("user", j.Array()))
	}
	turns[0] = withBlocks(turns[0], prompt, p.contentOf(turns[0]))
	p.body = p.body.Delete(p.system)
	p.setConversation(turns)
	p.found.markers = true // the prompt may have brought one
	p.byModel(hub.RuleReshaped, "system")
}

// fitSystemMessages makes user text of system messages where they are refused. They stay in position: moved into the
// system prompt, each would change the prefix of the whole conversation.
func (p *pass) fitSystemMessages() {
	byProtocol := p.r.To.Protocol == v1alpha1.ProtocolConverse
	nowhere := byProtocol || refused(p.facts.SystemMessages) || p.flat && refused(p.facts.Placement.SystemPrompt)
	if !nowhere && !refused(p.facts.Placement.SystemMessagesAnywhere) {
		return
	}
	turns := p.conversation()
	var fitted []j.Value // nil until something changes
	for start := p.promptLength(); start < turns.Len(); {
		end := start
		for p.speaker(turns.At(end)) == "system" {
			end++
		}
		misplaced := end > start && (nowhere || !p.takesSystemAfter(turns, start) || p.speaker(turns.At(end)) == "user")
		end = max(end, start+1)
		for ; start < end; start++ {
			turn := turns.At(start)
			// One without text only sets an effort, which it may do anywhere.
			if misplaced && !changesTools(turn) && (nowhere || turn.Get("content").OmitEmpty().Exists()) {
				if fitted == nil {
					fitted = turns.List()[:start]
				}
				fitted = p.appendAsUser(fitted, turn, nowhere, byProtocol)
			} else if fitted != nil {
				fitted = append(fitted, turn)
			}
		}
	}
	if fitted == nil {
		return
	}
	if p.layout == &chatLayout {
		fitted = p.joinTurns(fitted) // models that are this strict also want roles to alternate
	}
	p.setConversation(fitted)
}

// changesTools reports whether a Converse caller's turn adds or removes a tool, which only a system message may do.
func changesTools(turn j.Value) bool {
	for _, block := range turn.Get("content").Items() {
		block = block.Get("block").Or(block) // the hub wraps what it has no form for
		if block.Get("toolAddition").Present() || block.Get("toolRemoval").Present() {
			return true
		}
	}
	return false
}

func (p *pass) takesSystemAfter(turns j.Value, next int) bool {
	if next == 0 {
		return false
	}
	previous := turns.At(next - 1)
	return p.speaker(previous) == "user" || strings.HasSuffix(previous.Get("content").At(-1).Type(), "_tool_result")
}

func (p *pass) appendAsUser(turns []j.Value, message j.Value, nowhere, byProtocol bool) []j.Value {
	cause := p.r.To.Model.Source
	if byProtocol {
		cause = p.r.ProtocolCause()
	}
	p.r.Changes.Add(hub.RuleReshaped, "system_message", cause)
	if message.Get("clear_at").Present() {
		p.r.Changes.Lose(hub.RuleDropped, "messages[].clear_at", cause)
	}
	if !nowhere && message.Get("output_config").Present() {
		turns = append(turns, message.Set("content", j.Array()).Delete("clear_at"))
	}
	if !message.Get("content").OmitEmpty().Exists() {
		return turns
	}
	return append(turns, message.Set("role", j.String("user")).Delete("output_config", "clear_at"))
}
