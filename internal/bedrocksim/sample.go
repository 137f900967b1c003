package bedrocksim

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// A schema can refer to itself, so a sample is bounded in depth and in size.
const (
	maxSampleDepth  = 16
	maxSampleValues = 10_000
)

// sampler makes a value that fits a JSON schema, with only its required properties and text in every string.
type sampler struct {
	root   gjson.Result
	text   string
	values int
}

func sampleValue(schema, text string) string {
	s := sampler{root: gjson.Parse(schema), text: text}
	return string(s.value(s.root, 0))
}

func sampleObject(schema, text string) string {
	s := sampler{root: gjson.Parse(schema), text: text}
	return string(s.object(s.root, 0))
}

func (s *sampler) value(schema gjson.Result, depth int) jsontext.Value {
	if s.values++; depth > maxSampleDepth || s.values > maxSampleValues {
		return jsontext.Value("null")
	}
	if fixed := cmp.Or(schema.Get("const").Raw, schema.Get("enum.0").Raw); fixed != "" {
		return jsontext.Value(fixed)
	}
	if ref, local := strings.CutPrefix(schema.Get("$ref").Str, "#/"); local {
		schema = s.root
		for key := range strings.SplitSeq(ref, "/") {
			schema = schema.Get(gjson.Escape(key))
		}
		return s.value(schema, depth+1)
	}
	if first := cmp.Or(schema.Get("anyOf.0").Raw, schema.Get("oneOf.0").Raw, schema.Get("allOf.0").Raw); first != "" {
		return s.value(gjson.Parse(first), depth+1)
	}
	switch kind := cmp.Or(schema.Get("type.0").Str, schema.Get("type").Str); {
	case kind == "object" || schema.Get("properties").Exists():
		return s.object(schema, depth)
	case kind == "array":
		return encode([]jsontext.Value{s.value(schema.Get("items"), depth+1)})
	case kind == "integer" || kind == "number":
		return jsontext.Value("1")
	case kind == "boolean":
		return jsontext.Value("true")
	case kind == "null":
		return jsontext.Value("null")
	}
	return encode(s.text)
}

func (s *sampler) object(schema gjson.Result, depth int) jsontext.Value {
	members, properties := map[string]jsontext.Value{}, schema.Get("properties").Map()
	for _, name := range schema.Get("required").Array() {
		if _, done := members[name.Str]; !done {
			members[name.Str] = s.value(properties[name.Str], depth+1)
		}
	}
	return encode(members)
}
