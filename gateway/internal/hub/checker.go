package hub

import (
	"slices"
	"strconv"
	"strings"

	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Checker reads a request for an encoder. It keeps its first error and carries on, so that steps need no checks.
type Checker struct {
	*Request
	// Cause is that of the changes which the upstream's protocol demands.
	Cause string
	Err   error
	// path leads to what is being written. It becomes text only for an error.
	path []step
}

type step struct {
	name string
	// index is negative for a field that is not a list.
	index int
}

// NewChecker starts at the top of a request's body.
func NewChecker(r *Request) Checker {
	return Checker{Request: r, Cause: "the limits of " + string(r.To.Protocol)}
}

// Enter steps into a field, and returns what Leave needs to step out.
func (c *Checker) Enter(name string, index int) int {
	c.path = append(c.path, step{name, index})
	return len(c.path) - 1
}

// Leave steps back out.
func (c *Checker) Leave(depth int) { c.path = c.path[:depth] }

// where names a field of what is being written, or with no name the thing itself.
func (c *Checker) where(name string) string {
	var parts []string
	for _, step := range c.path {
		if parts = append(parts, step.name); step.index >= 0 {
			parts = append(parts, strconv.Itoa(step.index))
		}
	}
	if name != "" {
		parts = append(parts, name)
	}
	return strings.Join(parts, ".")
}

// Fail keeps an error, if it is the first.
func (c *Checker) Fail(err error) {
	if c.Err == nil {
		c.Err = err
	}
}

// Invalid reports a malformed field.
func (c *Checker) Invalid(name, problem string) {
	if c.Err == nil {
		c.Err = Invalid("%s: %s", c.where(name), problem)
	}
}

// Refuse reports a field that the protocol has no place for.
func (c *Checker) Refuse(name string) {
	if c.Err == nil {
		c.Err = c.Uncarried(c.where(name))
	}
}

// RefuseValue refuses a field for the value that it has.
func (c *Checker) RefuseValue(object j.Value, name string) {
	c.Refuse(name + " " + strconv.Quote(c.Need(object, name, j.KindString).Text()))
}

var kindNames = [...]string{
	j.KindBool: "true or false", j.KindString: "a string", j.KindArray: "a list", j.KindObject: "an object",
}

// Need is a field that must be there.
func (c *Checker) Need(object j.Value, name string, kind j.Kind) j.Value {
	value := object.Get(name)
	if value.Kind() != kind {
		c.Invalid(name, "must be "+kindNames[kind])
	}
	return value
}

// Optional is a field that may be absent or null.
func (c *Checker) Optional(object j.Value, name string, kind j.Kind) j.Value {
	if !object.Get(name).Present() {
		return j.Value{}
	}
	return c.Need(object, name, kind)
}

// Only refuses an object's other fields, unless leaving them out changes nothing that the model sees.
func (c *Checker) Only(object j.Value, known ...string) {
	for name, value := range object.Fields() {
		switch {
		case !value.Present() || slices.Contains(known, name):
		case name == "eager_input_streaming" && value.True():
			c.Lose(name)
		case name == "eager_input_streaming", name == "parsed_output", name == "defer_loading" && value.Kind() == j.KindBool && !value.True(),
			name == "caller" && value.Type() == "direct", name == "allowed_callers" && value.Lists([]string{"direct"}):
			c.Changes.Add(RuleDropped, name, c.Cause)
		default:
			c.Refuse(name)
		}
	}
}

// Lose discloses that something is left out.
func (c *Checker) Lose(name string) { c.Changes.Lose(RuleDropped, name, c.Cause) }

// Content is a field that holds a string or a list of blocks, as a list.
func (c *Checker) Content(name string, content j.Value) j.Value {
	if content = Blocks(content); content.Kind() != j.KindArray {
		c.Invalid(name, "must be a string or a list of content blocks")
	}
	return content
}
