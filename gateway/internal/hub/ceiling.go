package hub

import (
	"slices"

	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// BoundEffort lowers the effort at a path of an object to the route's ceiling, if it is above that.
func (r *Request) BoundEffort(object j.Value, path ...string) j.Value {
	asked := object.Get(path...)
	if asked.Kind() != j.KindString || !r.To.ExceedsCeiling(asked.Text()) {
		return object
	}
	highest, cause := r.To.HighestEffort(), r.To.Route.Ceiling.Source()
	turnOff := r.To.ExceedsCeiling(highest) && r.To.Model.Thinking.DefaultEffort == "none"
	if asked.Text() == highest && !turnOff {
		return object
	}
	// An earlier rule may have chosen the level that is now replaced.
	r.Changes = slices.DeleteFunc(r.Changes, func(change Change) bool { return change.Rule == RuleEffort && change.Detail == asked.Text() })
	if !turnOff {
		r.Changes.Lose(RuleEffort, highest, cause)
		return object.SetPath(path, j.String(highest))
	}
	// The model has no level low enough, and does not think unless it is asked to.
	r.Changes.Lose(RuleEffort, "none", cause)
	if holder := path[:len(path)-1]; len(holder) > 0 && object.Get(holder...).Type() == "enabled" {
		path = holder
	}
	return object.SetPath(path, j.Value{})
}
