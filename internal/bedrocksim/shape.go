package bedrocksim

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// shape checks one JSON value of a protocol, in the wording of Bedrock's validator.
type shape func(t *target, path string, value gjson.Result) *apiError

type fields map[string]shape

func (f fields) with(more fields) fields {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

func (f fields) without(keys ...string) fields {
	rest := maps.Clone(f)
	maps.DeleteFunc(rest, func(key string, _ shape) bool { return slices.Contains(keys, key) })
	return rest
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

func extraInput(path string) *apiError { return invalid("%s: Extra inputs are not permitted", path) }

func scalar(want string, ok func(gjson.Result) bool) shape {
	return func(_ *target, path string, value gjson.Result) *apiError {
		if !ok(value) {
			return invalid("%s: Input should be %s", path, want)
		}
		return nil
	}
}

var (
	aString  = scalar("a valid string", func(v gjson.Result) bool { return v.Type == gjson.String })
	aNumber  = scalar("a valid number", func(v gjson.Result) bool { return v.Type == gjson.Number })
	anInt    = scalar("a valid integer", func(v gjson.Result) bool { return v.Type == gjson.Number && v.Num == math.Trunc(v.Num) })
	aBool    = scalar("a valid boolean", gjson.Result.IsBool)
	anArray  = scalar("a valid list", gjson.Result.IsArray)
	anObject = scalar("a valid dictionary", gjson.Result.IsObject) // its keys are the caller's own
	anything = allOf()
	fraction = allOf(aNumber, atLeast(0), scalar("less than or equal to 1", func(v gjson.Result) bool { return v.Num <= 1 }))
)

func atLeast(limit int) shape {
	return scalar("greater than or equal to "+strconv.Itoa(limit), func(v gjson.Result) bool { return v.Num >= float64(limit) })
}

func oneOf(values ...string) shape {
	return scalar("'"+strings.Join(values, "' or '")+"'", func(v gjson.Result) bool { return slices.Contains(values, v.Str) })
}

func matching(pattern string) shape {
	re := regexp.MustCompile(pattern)
	return allOf(aString, func(_ *target, path string, value gjson.Result) *apiError {
		if !re.MatchString(value.Str) {
			return invalid("%s: String should match pattern '%s'", path, pattern)
		}
		return nil
	})
}

func allOf(shapes ...shape) shape {
	return func(t *target, path string, value gjson.Result) *apiError {
		for _, s := range shapes {
			if err := s(t, path, value); err != nil {
				return err
			}
		}
		return nil
	}
}

// nullable also takes null, which SDKs send for some absent fields.
func nullable(s shape) shape {
	return func(t *target, path string, value gjson.Result) *apiError {
		if value.Type == gjson.Null {
			return nil
		}
		return s(t, path, value)
	}
}

// when is a field that does not exist unless the condition holds.
func when(allowed condition, s shape) shape {
	return func(t *target, path string, value gjson.Result) *apiError {
		if !allowed(t) {
			return extraInput(path)
		}
		return s(t, path, value)
	}
}

func listOf(element shape) shape {
	return allOf(anArray, func(t *target, path string, value gjson.Result) *apiError {
		for i, item := range value.Array() {
			if err := element(t, join(path, strconv.Itoa(i)), item); err != nil {
				return err
			}
		}
		return nil
	})
}

func stringOr(s shape) shape {
	return func(t *target, path string, value gjson.Result) *apiError {
		if value.Type == gjson.String {
			return nil
		}
		return s(t, path, value)
	}
}

// object is closed: a key outside known fails.
func object(known fields, required ...string) shape {
	return allOf(anObject, func(t *target, path string, value gjson.Result) *apiError {
		var seen []string
		for key, item := range value.ForEach {
			s, ok := known[key.Str]
			if !ok {
				return extraInput(join(path, key.Str))
			}
			if err := s(t, join(path, key.Str), item); err != nil {
				return err
			}
			seen = append(seen, key.Str)
		}
		for _, key := range required {
			if !slices.Contains(seen, key) {
				return invalid("%s: Field required", join(path, key))
			}
		}
		return nil
	})
}

// variant is an object inside a union.
func variant(known fields, required ...string) shape {
	return object(fields{"type": aString}.with(known), required...)
}

// union picks a variant by "type". Bedrock puts that tag in the path of errors below it.
func union(variants fields) shape {
	expected := strings.Join(slices.Sorted(maps.Keys(variants)), "', '")
	return allOf(anObject, func(t *target, path string, value gjson.Result) *apiError {
		tag := value.Get("type")
		if !tag.Exists() {
			return invalid("%s.type: Field required", path)
		}
		s, ok := variants[tag.Str]
		if !ok {
			return invalid("%s: Input tag '%s' found using 'type' does not match any of the expected tags: '%s'", path, tag.String(), expected)
		}
		return s(t, join(path, tag.Str), value)
	})
}
