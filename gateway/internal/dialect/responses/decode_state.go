package responses

import (
	"slices"
	"strconv"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// decodeState gives a Responses request the Messages shape. It keeps the first fault, so that its steps need no checks.
type decodeState struct {
	*hub.Request
	cause string
	names decodeNames
	// path leads to the object being read. It becomes text only for an error.
	path []decodeStep
	err  error
}

// decodeStep is a field, and an index into it unless that is negative.
type decodeStep struct {
	name  string
	index int
}

// enter returns the depth to give to leave.
func (d *decodeState) enter(name string, index int) int {
	d.path = append(d.path, decodeStep{name, index})
	return len(d.path) - 1
}

func (d *decodeState) leave(depth int) { d.path = d.path[:depth] }

func (d *decodeState) pathTo(name string) string {
	var path strings.Builder
	for _, step := range d.path {
		path.WriteString(step.name)
		if step.index >= 0 {
			path.WriteString("[" + strconv.Itoa(step.index) + "]")
		}
		path.WriteByte('.')
	}
	return strings.TrimSuffix(path.String()+name, ".")
}

func (d *decodeState) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func (d *decodeState) invalid(name, problem string) {
	if d.err == nil {
		d.err = hub.Invalid("%s: %s", d.pathTo(name), problem)
	}
}

func (d *decodeState) refuse(name string) {
	if d.err == nil {
		d.err = d.Uncarried(d.pathTo(name))
	}
}

// refuseType is for an object of a type that the hub lacks.
func (d *decodeState) refuseType(object j.Value) {
	d.refuse("type " + strconv.Quote(d.need(object, "type", j.KindString).Text()))
}

func (d *decodeState) lose(name string) { d.Changes.Lose(hub.RuleDropped, name, d.cause) }

// hint drops a harmless setting, and says so unless it asks for what happens anyway.
func (d *decodeState) hint(name string, value j.Value, usual ...string) {
	if value.OmitEmpty().Exists() && !slices.Contains(usual, value.Text()) {
		d.lose(name)
	}
}

var decodeKinds = map[j.Kind]string{
	j.KindBool: "true or false", j.KindNumber: "a number", j.KindString: "a string", j.KindArray: "a list", j.KindObject: "an object",
}

func (d *decodeState) need(object j.Value, name string, kind j.Kind) j.Value {
	value := object.Get(name)
	if value.Kind() != kind {
		d.invalid(name, "must be "+decodeKinds[kind])
		return j.Value{}
	}
	return value
}

// optional is need for a field that may be absent, null or empty, all of which give an absent value.
func (d *decodeState) optional(object j.Value, name string, kind j.Kind) j.Value {
	if !object.Get(name).Present() {
		return j.Value{}
	}
	return d.need(object, name, kind).OmitEmpty()
}

// only refuses an object's unknown fields, unless they are empty.
func (d *decodeState) only(object j.Value, known ...string) {
	for name, value := range object.Fields() {
		if !slices.Contains(known, name) && value.OmitEmpty().Exists() {
			d.refuse(name)
		}
	}
}

// each visits the objects of an optional list, until there is a fault.
func (d *decodeState) each(object j.Value, name string, visit func(item j.Value)) {
	for i, item := range d.optional(object, name, j.KindArray).Items() {
		depth := d.enter(name, i)
		if item.Kind() != j.KindObject {
			d.invalid("", "must be an object")
		}
		if d.err == nil {
			visit(item)
		}
		d.leave(depth)
	}
}
