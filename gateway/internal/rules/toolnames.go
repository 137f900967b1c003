package rules

import (
	"crypto/sha256"
	"encoding/base32"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// maxToolName is Converse's limit on names and ids, and the tightest of any protocol.
const maxToolName = 64

// aliasTools replaces tool names and call ids that some protocol would refuse. An alias depends on its original alone,
// so it is the same on every turn, pod and protocol.
func aliasTools(r *hub.Request) {
	originals, cause := toolNames{}, r.ProtocolCause()
	rename := func(item j.Value) j.Value {
		name := item.Get("name").Text()
		if name == "" || isPlain(name) {
			return item
		}
		short := alias(name)
		if originals[short] == "" {
			originals[short] = strings.Clone(name)
			r.Keep(name)
		}
		r.Changes.Add(hub.RuleReshaped, "tool_name", cause)
		return item.Set("name", j.String(short))
	}
	nineCharacters := r.To.Model.ToolIDs == "NineCharacters"
	reidentify := func(block j.Value, field string) j.Value {
		id := block.Get(field).Text()
		switch {
		case nineCharacters && (len(id) != 9 || !isPlain(id) || strings.ContainsAny(id, "_-")):
			id = fingerprint(id)[:9]
		case id != "" && !isPlain(id):
			id = alias(id)
		default:
			return block
		}
		r.Changes.Add(hub.RuleReshaped, "tool_id", cause)
		return block.Set(field, j.String(id))
	}

	r.Set("tools", r.Body.Get("tools").Map(func(_ int, tool j.Value) j.Value { return rename(tool) }))
	r.Set("tool_choice", rename(r.Body.Get("tool_choice")))
	r.MapBlocks(func(block j.Value) j.Value {
		switch block.Type() {
		case "tool_use":
			return reidentify(rename(block), "id")
		case "tool_result":
			return reidentify(block, "tool_use_id")
		}
		return block
	})
	if len(originals) > 0 {
		r.FilterReply(originals)
	}
}

func isPlain(name string) bool { return len(name) <= maxToolName && !strings.ContainsFunc(name, isOdd) }

func isOdd(c rune) bool {
	return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') && c != '_' && c != '-'
}

// alias keeps what it can of a name, since the model chooses tools by it.
func alias(name string) string {
	const suffix = 12
	readable := strings.Map(func(c rune) rune {
		if isOdd(c) {
			return '_'
		}
		return c
	}, name)
	return readable[:min(len(readable), maxToolName-suffix-1)] + "_" + fingerprint(name)[:suffix]
}

func fingerprint(text string) string {
	sum := sha256.Sum256([]byte(text))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:]))
}

// toolNames gives calls their original names back, by alias.
type toolNames map[string]string

func (names toolNames) restore(_ int, block j.Value) j.Value {
	if original, found := names[block.Get("name").Text()]; found && block.Type() == "tool_use" {
		return block.Set("name", j.String(original))
	}
	return block
}

func (names toolNames) FilterReply(message j.Value) j.Value {
	return message.Set("content", message.Get("content").Map(names.restore))
}

func (names toolNames) FilterEvent(event hub.Event) hub.Event {
	if event.Kind == hub.BlockStart {
		event.Value = names.restore(0, event.Value)
	}
	return event
}
