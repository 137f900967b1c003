package hub

import (
	"slices"
	"strconv"

	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Checker reads a request in the hub's shape, for an encoder.
type Checker struct{ Cursor }

// NewChecker starts at the top of a request's body.
func NewChecker(r *Request) Checker { return Checker{NewCursor(r, Dotted)} }

// RefuseValue refuses a field for the value that it has.
func (c *Checker) RefuseValue(object j.Value, name string) {
	c.Refuse(name + " " + strconv.Quote(c.Need(object, name, j.KindString).Text()))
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
		case name == "eager_input_streaming" && value.True(), name == "transformations", name == "task_budget":
			c.Lose(name)
		case name == "eager_input_streaming", name == "parsed_output", name == "defer_loading" && value.Kind() == j.KindBool && !value.True(),
			name == "caller" && value.Type() == "direct", name == "allowed_callers" && value.Lists([]string{"direct"}):
			c.Changes.Add(RuleDropped, name, c.Cause)
		default:
			c.Refuse(name)
		}
	}
}

// Content is a field that holds a string or a list of blocks, as a list.
func (c *Checker) Content(name string, content j.Value) j.Value {
	if content = Blocks(content); content.Kind() != j.KindArray {
		c.Invalid(name, "must be a string or a list of content blocks")
	}
	return content
}
