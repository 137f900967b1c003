package shape

import (
	"crypto/sha256"
	"encoding/base32"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// maxAlias is Converse's limit on names and ids, and the tightest of any protocol.
const maxAlias = 64

// nameLimits say which tool names and call ids can be sent.
type nameLimits struct {
	maxName, maxID int
	// idExtras are the characters that an id may have besides those of a name, or "*" for any.
	idExtras       string
	nineCharacters bool
}

// nameLimits holds a translated request to what every protocol takes, so that its aliases are the same on each.
func (p *pass) nameLimits() nameLimits {
	limits := nameLimits{maxName: maxAlias, maxID: maxAlias, nineCharacters: p.facts.ToolIDs == "NineCharacters"}
	if p.r.Translation != nil {
		return limits
	}
	limits.maxName, limits.maxID = p.maxName, p.maxID
	if p.flat {
		limits.idExtras = "*"
	} else if !p.r.To.TakesClaudeFields() {
		limits.idExtras = ".:"
	}
	return limits
}

// takesName leaves a missing name for the upstream to judge.
func (l nameLimits) takesName(value j.Value) bool {
	name := value.Text()
	return value.Kind() != j.KindString || name != "" && len(name) <= l.maxName && !strings.ContainsFunc(name, isOdd)
}

func (l nameLimits) takesID(id string) bool {
	if l.nineCharacters {
		return len(id) == 9 && !strings.ContainsFunc(id, isOdd) && !strings.ContainsAny(id, "_-")
	}
	return len(id) <= l.maxID && (l.idExtras == "*" || !strings.ContainsFunc(id, func(c rune) bool {
		return isOdd(c) && !strings.ContainsRune(l.idExtras, c)
	}))
}

// fitNames replaces tool names and call ids that would be refused. An alias depends on its original alone, so it is
// the same on every turn, pod and protocol.
func (p *pass) fitNames() {
	var originals toolNames
	limits := p.nameLimits()
	rename := func(holder j.Value, at path) j.Value {
		if limits.takesName(at.get(holder)) {
			return holder
		}
		name := at.get(holder).Text()
		short := alias(name)
		if originals == nil {
			originals = toolNames{}
		}
		if originals[short] == "" {
			originals[short] = strings.Clone(name)
			p.r.Keep(name)
		}
		p.byProtocol(hub.RuleReshaped, "tool_name")
		return at.set(holder, j.String(short))
	}
	reidentify := func(block j.Value, at path) j.Value {
		id := at.get(block).Text()
		if limits.takesID(id) {
			return block
		}
		p.byProtocol(hub.RuleReshaped, "tool_id")
		if limits.nineCharacters {
			return at.set(block, j.String(shortID(id)))
		}
		return at.set(block, j.String(alias(id)))
	}

	p.body = p.tools.set(p.body, p.tools.get(p.body).Map(func(_ int, tool j.Value) j.Value {
		if tool.Type() == "namespace" || p.function.get(tool).Get("name").Blank() {
			return tool
		}
		return p.function.set(tool, rename(p.function.get(tool), nameField))
	}))
	for _, choice := range p.choices {
		p.body = rename(p.body, choice)
	}
	if p.found.oddNames || originals != nil {
		p.mapBlocks(func(block j.Value, k kind, _ place) j.Value {
			switch {
			case k == kindCall && block.Get("namespace").Present():
				return reidentify(block, p.callID)
			case k == kindCall:
				return reidentify(rename(block, p.callName), p.callID)
			case k == kindResult:
				return reidentify(block, p.resultID)
			case block.Type() == "tool_reference":
				return rename(block, referenceField)
			}
			return block
		})
	}
	if originals != nil {
		p.r.FilterReply(originals)
	}
}

var nameField, referenceField = path{"name"}, path{"tool_name"}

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
	return readable[:min(len(readable), maxAlias-suffix-1)] + "_" + fingerprint(name)[:suffix]
}

// shortID is a call id that every model takes.
func shortID(text string) string { return fingerprint(text)[:9] }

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
