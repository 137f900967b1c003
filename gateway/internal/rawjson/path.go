package rawjson

// SetPath is Set for a field of nested objects. It makes those that are missing, and removes one that it leaves empty.
func (v Value) SetPath(path []string, value Value) Value {
	if len(path) > 1 {
		inner := v.Get(path[0])
		value = inner.SetPath(path[1:], value)
		if value.Same(inner) {
			return v
		}
		value = value.OmitEmpty()
	}
	return v.Set(path[0], value)
}
