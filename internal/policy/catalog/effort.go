package catalog

import "slices"

// EffortScale is every effort level that some model has, lowest first.
var EffortScale = []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}

// EffortAbove reports whether one level is higher than another. A word that is not on the scale is above none.
func EffortAbove(level, other string) bool {
	return slices.Index(EffortScale, level) > slices.Index(EffortScale, other)
}
