package schema

import j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"

// upgrade rewrites one schema's keywords that mean something else, or nothing, in draft 2020-12.
func upgrade(schema j.Value) j.Value {
	if items := schema.Get("items"); items.Kind() == j.KindArray {
		schema = schema.Set("items", schema.Get("additionalItems")).Set("prefixItems", items.OmitEmpty()).Delete("additionalItems")
	}
	for _, names := range [...][2]string{{"exclusiveMinimum", "minimum"}, {"exclusiveMaximum", "maximum"}} {
		switch exclusive := schema.Get(names[0]); {
		case exclusive.True():
			schema = schema.Set(names[0], schema.Get(names[1])).Delete(names[1])
		case exclusive.Kind() == j.KindBool:
			schema = schema.Delete(names[0])
		}
	}
	// In draft 3 each property says whether it is required.
	if schema.Get("required").Kind() == j.KindBool {
		schema = schema.Delete("required")
	}
	var more []j.Value
	for name, property := range schema.Get("properties").Fields() {
		if property.Get("required").True() {
			more = append(more, j.String(name))
		}
	}
	if more != nil {
		schema = schema.Set("required", distinct(schema.Get("required").Append(more...)))
	}
	// Some generators write null for each keyword that they leave unset.
	return schema.MapFields(func(keyword string, value j.Value) j.Value {
		if keyword == "default" || keyword == "const" {
			return value
		}
		return value.OmitNull()
	})
}

func distinct(names j.Value) j.Value {
	seen := map[string]bool{}
	return names.Map(func(_ int, name j.Value) j.Value {
		if seen[name.Text()] {
			return j.Value{}
		}
		seen[name.Text()] = true
		return name
	})
}
