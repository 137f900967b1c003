package manifest

import (
	"iter"
	"maps"
	"reflect"

	"github.com/outcrop-dev/outcrop/internal/policy"
)

// Refs lists the set's objects, in no order.
func (s *Set) Refs() iter.Seq[policy.Ref] { return maps.Keys(s.files) }

// Merge joins sets that have no object in common.
func Merge(sets ...*Set) *Set {
	merged := &Set{files: map[policy.Ref]string{}}
	// Going by the struct's fields means that a new kind cannot be left out.
	lists := reflect.ValueOf(&merged.Objects).Elem()
	for _, set := range sets {
		maps.Copy(merged.files, set.files)
		merged.Warnings = append(merged.Warnings, set.Warnings...)
		for i := range lists.NumField() {
			lists.Field(i).Set(reflect.AppendSlice(lists.Field(i), reflect.ValueOf(set.Objects).Field(i)))
		}
	}
	return merged
}
