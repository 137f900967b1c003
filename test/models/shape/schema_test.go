package shape_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const bounded = `{"type":"object","properties":{"minimum":{"type":"integer","minimum":1,"maximum":5}},"required":["minimum"],"additionalProperties":false}`

var _ = DescribeTable("The answer's schema", fits,
	Entry("loses a refused keyword, and keeps a property of that name", haiku, "", chat,
		`"response_format":{"type":"json_schema","json_schema":{"name":"a","strict":true,"schema":`+bounded+`}},"messages":[`+hi+`]`,
		"reshaped=output_schema", "output_config.format.schema.properties", `{"minimum":{"type":"integer","description":"(minimum: 1, maximum: 5)"}}`),
	Entry("is fitted inside Converse's string", haikuConverse, "", messages,
		`"output_config":{"format":{"type":"json_schema","schema":`+bounded+`}},"messages":[`+hi+`]`,
		"reshaped=output_schema", "outputConfig.textFormat.structure.jsonSchema.schema.@fromstr.properties.minimum.maximum", ""),
)

var _ = DescribeTable("A tool's schema", func(facts, strict, schema, want string) {
	sent, changes := serve(start(haiku, facts), messages, `"tools":[{"name":"a",`+strict+`"input_schema":`+schema+`}],"messages":[`+hi+`]`)
	if want == "" {
		Expect(sent.Get("tools.0.input_schema").Raw).To(Equal(schema))
		Expect(changes).To(BeEmpty())
		return
	}
	Expect(sent.Get("tools.0.input_schema").Raw).To(MatchJSON(want))
	Expect(changes).To(Equal("reshaped=tool_schema"))
},
	Entry("stays where it is not enforced", "", "", bounded, ""),
	Entry("keeps a value that the model takes", "", `"strict":true,`,
		`{"type":"object", "properties":{"a":{"type":"array","items":{"type":"string"},"minItems":1}},"additionalProperties":false}`, ""),
	Entry("is closed, and its data is left alone", "", `"strict":true,`,
		`{"type":"object","properties":{"a":{"oneOf":[{"type":"string"},{"type":"null"}],"default":{"minimum":1}}}}`,
		`{"type":"object","properties":{"a":{"anyOf":[{"type":"string"},{"type":"null"}],"default":{"minimum":1}}},"additionalProperties":false}`),
	Entry("loses only a pattern that looks around", "", `"strict":true,`,
		`{"type":"object","properties":{"a":{"type":"string","pattern":"^(?!x)"},"b":{"type":"string","pattern":"^x"}},"additionalProperties":false}`,
		`{"type":"object","properties":{"a":{"type":"string","description":"(pattern: \"^(?!x)\")"},"b":{"type":"string","pattern":"^x"}},"additionalProperties":false}`),
	Entry("gets a type", "", "", `{}`, `{"type":"object"}`),
	Entry("takes the place of a reference at its root", "", "", `{"$ref":"#/$defs/A","$defs":{"A":{"type":"object","required":["x"]}}}`,
		`{"type":"object","required":["x"],"$defs":{"A":{"type":"object","required":["x"]}}}`),
	Entry("keeps every property of its root's choices", "", "",
		`{"anyOf":[{"properties":{"op":{"const":"a"},"x":{"type":"string"}},"required":["op","x"]},{"$ref":"#/$defs/B"}],"$defs":{"B":{"properties":{"op":{"const":"b"},"y":{}},"required":["op"]}}}`,
		`{"type":"object","properties":{"op":{"anyOf":[{"const":"a"},{"const":"b"}]},"x":{"type":"string"},"y":{}},"required":["op"],
		"description":"(at least one of these sets of properties is required: {op, x} or {op})","$defs":{"B":{"properties":{"op":{"const":"b"},"y":{}},"required":["op"]}}}`),
	Entry("requires all that its root's parts do, and keeps what references point at", "", "",
		`{"allOf":[{"properties":{"x":{"type":"string"}},"required":["x"]},{"properties":{"y":{"$ref":"#/allOf/0/properties/x"}},"required":["y"]}]}`,
		`{"type":"object","properties":{"x":{"type":"string"},"y":{"$ref":"#/$defs/root_allOf_0/properties/x"}},"required":["x","y"],
		"$defs":{"root_allOf_0":{"properties":{"x":{"type":"string"}},"required":["x"]}}}`),
	Entry("has refused references written out, up to a loop", `schemas: {keywords: {$ref: Refused}}`, "",
		`{"type":"object","properties":{"a":{"$ref":"#/$defs/A"}},"$defs":{"A":{"type":"array","items":{"$ref":"#/$defs/A"}}}}`,
		`{"type":"object","properties":{"a":{"type":"array","items":{"description":"($ref: #/$defs/A)"}}}}`),
)
