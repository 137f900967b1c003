package hub

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Mending corrects one reply where it would mislead any caller. It works on the upstream's own bytes, before any
// translation, so that a caller of the same dialect loses nothing by it. A dialect shows it the values to judge.
type Mending struct {
	// Salt is set if the model repeats its call ids from one reply to the next. It must differ for each reply.
	Salt string
	// Guarded is set if a guardrail may intervene without saying so in the stop reason.
	Guarded bool
	// Changed is called with the name of what is corrected.
	Changed func(name string)

	// called has a bit for each choice that holds a tool call.
	called uint64
	edits  []edit
}

type edit struct {
	old gjson.Result
	now string
}

// Call notes a tool call. Place is its number in the reply, which is the same each time that a stream repeats the id.
func (m *Mending) Call(choice, place int64, id gjson.Result) {
	m.called |= 1 << uint64(choice)
	if m.Salt != "" && id.Str != "" {
		sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %d %s", m.Salt, choice, place, id.Str))
		m.replace("tool_id", id, fmt.Sprintf("call_%x", sum[:12]))
	}
}

// Stop makes a stop reason follow the content, since callers run tools by it. Ended and calling are the dialect's
// reasons for a finished answer and for a wait on tools.
func (m *Mending) Stop(choice int64, reason gjson.Result, ended, calling string) {
	switch called := m.called&(1<<uint64(choice)) != 0; {
	case called && reason.Str == ended:
		m.replace("stop_reason", reason, calling)
	case !called && reason.Str == calling:
		m.replace("stop_reason", reason, ended)
	}
}

func (m *Mending) replace(name string, old gjson.Result, now string) {
	m.edits = append(m.edits, edit{old, now})
	m.Changed(name)
}

// Apply makes the corrections in the text that their values were read from.
func (m *Mending) Apply(text string) string {
	if len(m.edits) == 0 {
		return text
	}
	slices.SortFunc(m.edits, func(a, b edit) int { return a.old.Index - b.old.Index })
	parts, from := make([]string, 0, 2*len(m.edits)+1), 0
	for _, edit := range m.edits {
		parts = append(parts, text[from:edit.old.Index], strconv.Quote(edit.now))
		from = edit.old.Index + len(edit.old.Raw)
	}
	m.edits = nil
	return strings.Join(append(parts, text[from:]), "")
}
