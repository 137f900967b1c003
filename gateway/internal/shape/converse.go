package shape

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// mendConverse meets the demands that only Converse makes of a conversation.
func (p *pass) mendConverse() {
	if p.layout != &converseLayout || !p.found.kinds[kindDocument] {
		return
	}
	p.mapTurns(func(_ int, turn j.Value) j.Value {
		content := turn.Get("content")
		if !p.holds(content, kindDocument) || p.holds(content, kindText) {
			return turn
		}
		p.byProtocol(hub.RuleAdded, "placeholder_text")
		return turn.Set("content", content.Append(p.text(noContent)))
	})
}
