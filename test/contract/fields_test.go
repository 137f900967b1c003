package contract_test

import (
	"reflect"
	"strconv"
	"strings"
)

// unusedFields names the stored fields of this module's types that are zero everywhere in a value.
func unusedFields(value any) (names []string) {
	used := map[string]bool{}
	noteFields(reflect.ValueOf(value), used)
	for name, set := range used {
		if !set {
			names = append(names, name)
		}
	}
	return names
}

func noteFields(v reflect.Value, used map[string]bool) {
	switch v.Kind() {
	case reflect.Pointer:
		noteFields(v.Elem(), used)
	case reflect.Slice, reflect.Map:
		for _, item := range v.Seq2() {
			noteFields(item, used)
		}
	case reflect.Struct:
		if !strings.HasPrefix(v.Type().PkgPath(), module) {
			return
		}
		for field, value := range v.Fields() {
			if field.IsExported() && field.Tag.Get("json") != "-" {
				name := v.Type().Name() + "." + field.Name
				used[name] = used[name] || !value.IsZero()
				noteFields(value, used)
			}
		}
	}
}

// leaves flattens decoded JSON to its values by path. An empty list is a value.
func leaves(path string, value any, into map[string]any) map[string]any {
	if members, ok := value.(map[string]any); ok {
		for name, member := range members {
			leaves(path+"."+name, member, into)
		}
	} else if items, ok := value.([]any); ok && len(items) > 0 {
		for i, item := range items {
			leaves(path+"."+strconv.Itoa(i), item, into)
		}
	} else {
		into[path] = value
	}
	return into
}
