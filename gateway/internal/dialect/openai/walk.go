package openai

import (
	"slices"
	"strconv"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Walk goes through a caller's request, and checks each part that it reads. It keeps the first fault, so that its steps need no checks.
type Walk struct {
	*hub.Request
	// Cause explains the changes that translating makes.
	Cause string
	// path leads to the object being read. It becomes text only for an error.
	path []pathStep
	// Err is the first fault.
	Err error
}

// NewWalk starts at the top of a request's body.
func NewWalk(r *hub.Request) Walk {
	return Walk{Request: r, Cause: "the limits of " + string(r.To.Protocol)}
}

// pathStep is a field, and an index into it unless that is negative.
type pathStep struct {
	name  string
	index int
}

// Enter returns the depth to give to Leave.
func (w *Walk) Enter(name string, index int) int {
	w.path = append(w.path, pathStep{name, index})
	return len(w.path) - 1
}

func (w *Walk) Leave(depth int) { w.path = w.path[:depth] }

func (w *Walk) pathTo(name string) string {
	var path strings.Builder
	for _, step := range w.path {
		path.WriteString(step.name)
		if step.index >= 0 {
			path.WriteString("[" + strconv.Itoa(step.index) + "]")
		}
		path.WriteByte('.')
	}
	return strings.TrimSuffix(path.String()+name, ".")
}

func (w *Walk) Fail(err error) {
	if w.Err == nil {
		w.Err = err
	}
}

func (w *Walk) Invalid(name, problem string) {
	if w.Err == nil {
		w.Err = hub.Invalid("%s: %s", w.pathTo(name), problem)
	}
}

func (w *Walk) Refuse(name string) {
	if w.Err == nil {
		w.Err = w.Uncarried(w.pathTo(name))
	}
}

// RefuseType is for an object of a type that the hub lacks.
func (w *Walk) RefuseType(object j.Value) {
	w.Refuse("type " + strconv.Quote(w.Need(object, "type", j.KindString).Text()))
}

func (w *Walk) Lose(name string) { w.Changes.Lose(hub.RuleDropped, name, w.Cause) }

// Hint drops a harmless setting, and says so unless it asks for what happens anyway.
func (w *Walk) Hint(name string, value j.Value, usual ...string) {
	if value.OmitEmpty().Exists() && !slices.Contains(usual, value.Text()) {
		w.Lose(name)
	}
}

var kindNames = map[j.Kind]string{
	j.KindBool: "true or false", j.KindNumber: "a number", j.KindString: "a string", j.KindArray: "a list", j.KindObject: "an object",
}

func (w *Walk) Need(object j.Value, name string, kind j.Kind) j.Value {
	value := object.Get(name)
	if value.Kind() != kind {
		w.Invalid(name, "must be "+kindNames[kind])
		return j.Value{}
	}
	return value
}

// Optional is Need for a field that may be absent, null or empty, all of which give an absent value.
func (w *Walk) Optional(object j.Value, name string, kind j.Kind) j.Value {
	if !object.Get(name).Present() {
		return j.Value{}
	}
	return w.Need(object, name, kind).OmitEmpty()
}

// Only refuses an object's unknown fields, unless they are empty.
func (w *Walk) Only(object j.Value, known ...string) {
	for name, value := range object.Fields() {
		if !slices.Contains(known, name) && value.OmitEmpty().Exists() {
			w.Refuse(name)
		}
	}
}

// Each visits the objects of an optional list, until there is a fault.
func (w *Walk) Each(object j.Value, name string, visit func(item j.Value)) {
	for i, item := range w.Optional(object, name, j.KindArray).Items() {
		depth := w.Enter(name, i)
		if item.Kind() != j.KindObject {
			w.Invalid("", "must be an object")
		}
		if w.Err == nil {
			visit(item)
		}
		w.Leave(depth)
	}
}
