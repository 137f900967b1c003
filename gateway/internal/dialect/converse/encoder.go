package converse

import (
	"slices"
	"strconv"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// encoder writes a request as Converse. It keeps its first error and carries on, so that steps need no checks.
type encoder struct {
	*hub.Request
	claude bool
	cause  string
	err    error
	// path leads to what is being written. It becomes text only for an error.
	path []encodeStep

	// marker is the cache marker that waits for the end of the current top-level block.
	marker      j.Value
	cachePoints int
	toolHistory bool
	// documentNames holds each name given out, with the last suffix tried for it.
	documentNames map[string]int
}

type encodeStep struct {
	name string
	// index is negative for a field that is not a list.
	index int
}

func newEncoder(r *hub.Request) *encoder {
	return &encoder{Request: r, claude: r.To.TakesClaudeFields(), cause: "the limits of " + string(r.To.Protocol)}
}

// enter steps into a field, and returns what leave needs to step out.
func (e *encoder) enter(name string, index int) int {
	e.path = append(e.path, encodeStep{name, index})
	return len(e.path) - 1
}

func (e *encoder) leave(depth int) { e.path = e.path[:depth] }

// where names a field of what is being written, or with no name the thing itself.
func (e *encoder) where(name string) string {
	var parts []string
	for _, step := range e.path {
		if parts = append(parts, step.name); step.index >= 0 {
			parts = append(parts, strconv.Itoa(step.index))
		}
	}
	if name != "" {
		parts = append(parts, name)
	}
	return strings.Join(parts, ".")
}

func (e *encoder) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

func (e *encoder) invalid(name, problem string) {
	if e.err == nil {
		e.err = hub.Invalid("%s: %s", e.where(name), problem)
	}
}

func (e *encoder) refuse(name string) {
	if e.err == nil {
		e.err = e.Uncarried(e.where(name))
	}
}

// refuseValue refuses a field for the value that it has.
func (e *encoder) refuseValue(object j.Value, name string) {
	e.refuse(name + " " + strconv.Quote(e.need(object, name, j.KindString).Text()))
}

var encodeKindNames = [...]string{
	j.KindBool: "true or false", j.KindString: "a string", j.KindArray: "a list", j.KindObject: "an object",
}

// need is a field that must be there.
func (e *encoder) need(object j.Value, name string, kind j.Kind) j.Value {
	value := object.Get(name)
	if value.Kind() != kind {
		e.invalid(name, "must be "+encodeKindNames[kind])
	}
	return value
}

// optional is a field that may be absent or null.
func (e *encoder) optional(object j.Value, name string, kind j.Kind) j.Value {
	if !object.Get(name).Present() {
		return j.Value{}
	}
	return e.need(object, name, kind)
}

// only refuses an object's other fields, unless leaving them out changes nothing that the model sees.
func (e *encoder) only(object j.Value, known ...string) {
	for name, value := range object.Fields() {
		switch {
		case !value.Present() || slices.Contains(known, name):
		case name == "eager_input_streaming" && value.True():
			e.lose(name)
		case name == "eager_input_streaming", name == "parsed_output", name == "defer_loading" && value.Kind() == j.KindBool && !value.True(),
			name == "caller" && value.Type() == "direct", name == "allowed_callers" && value.Lists([]string{"direct"}):
			e.Changes.Add(hub.RuleDropped, name, e.cause)
		default:
			e.refuse(name)
		}
	}
}

func (e *encoder) lose(name string) { e.Changes.Lose(hub.RuleDropped, name, e.cause) }
