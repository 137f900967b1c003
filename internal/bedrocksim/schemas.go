package bedrocksim

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// uncompiled lists, by type, the keywords that Claude cannot compile into a grammar, in the order in which it names them.
var uncompiled = map[string][]string{
	"integer": {"exclusiveMaximum", "exclusiveMinimum", "maximum", "minimum", "multipleOf"},
	"number":  {"exclusiveMaximum", "exclusiveMinimum", "maximum", "minimum", "multipleOf"},
	"array":   {"contains", "maxItems", "uniqueItems"},
	"object":  {"maxProperties", "minProperties", "patternProperties", "propertyNames"},
}

var lookaround = regexp.MustCompile(`\(\?<?[=!]`)

// checkSchemas judges the root of every tool's schema, and the whole of each schema that Claude is to enforce.
func checkSchemas(c *conversation) *apiError {
	for i, t := range c.tools {
		schema, path := gjson.Parse(t.schema), fmt.Sprintf("tools.%d.custom", i)
		switch {
		case t.schema == "": // one of Claude's own tools
		case schema.Get("[oneOf,allOf,anyOf].0").Exists():
			return invalid("%s.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level", path)
		case !schema.Get("type").Exists():
			return invalid("%s.input_schema.type: Field required", path)
		case schema.Get("type").Str != "object":
			return invalid("%s.input_schema.type: Input should be 'object'", path)
		case t.strict:
			if fault := compile(schema); fault != "" {
				return invalid("%s: %s", path, fault)
			}
		}
	}
	if fault := compile(gjson.Parse(c.outputSchema)); fault != "" {
		return invalid("output_config.format.schema: %s", fault)
	}
	return nil
}

// compile returns the first reason why a schema cannot be enforced, if there is one.
func compile(schema gjson.Result) string {
	for _, kind := range stringsOf(schema.Get("type")) {
		found := slices.DeleteFunc(slices.Clone(uncompiled[kind]), func(keyword string) bool { return !schema.Get(keyword).Exists() })
		switch {
		case len(found) == 1:
			return fmt.Sprintf("For '%s' type, property '%s' is not supported", kind, found[0])
		case len(found) > 1:
			return fmt.Sprintf("For '%s' type, properties %s are not supported", kind, strings.Join(found, ", "))
		case kind == "array" && schema.Get("minItems").Int() > 1:
			return "For 'array' type, 'minItems' values other than 0 or 1 are not supported"
		case kind == "object" && schema.Get("additionalProperties").Type != gjson.False:
			return "For 'object' type, 'additionalProperties' must be explicitly set to false"
		case kind == "string" && lookaround.MatchString(schema.Get("pattern").Str):
			return "Invalid regex in pattern field: lookahead and lookbehind are not supported"
		}
	}
	if schema.Get("oneOf").Exists() {
		return "Schema type 'oneOf' is not supported"
	}
	for _, key := range []string{"properties", "$defs", "definitions", "anyOf", "allOf"} {
		if children := schema.Get(key); children.Exists() {
			for _, child := range children.ForEach {
				if fault := compile(child); fault != "" {
					return fault
				}
			}
		}
	}
	if items := schema.Get("items"); items.IsObject() {
		return compile(items)
	}
	return ""
}
