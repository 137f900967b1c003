package openai

import (
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// ToolBindings show rules the names of the tools, and the choice among them. Function writes a function, or the choice
// of one, in the dialect's form.
func ToolBindings(function func(fields j.Value) j.Value) []Binding {
	writeTools := func(own, shown, now j.Value) j.Value {
		next := 0 // rules remove tools and append new ones, but never reorder them
		return now.Map(func(_ int, tool j.Value) j.Value {
			for ; next < shown.Len(); next++ {
				if shown.At(next).Same(tool) {
					return own.At(next)
				}
			}
			return function(j.Object(j.Field("name", tool.Get("name")), j.Field("description", tool.Get("description")),
				j.Field("parameters", tool.Get("input_schema")), j.Field("strict", j.Bool(false))))
		})
	}
	writeChoice := func(_, _, now j.Value) j.Value {
		switch now.Type() {
		case "tool":
			return function(j.Object(j.Field("name", now.Get("name"))))
		case "any":
			return j.String("required")
		}
		return now.Get("type")
	}
	return []Binding{
		{Own: Path("tools"), Hub: Path("tools"), Show: showTools, Write: writeTools},
		{Own: Path("tool_choice"), Hub: Path("tool_choice"), Show: showChoice, Write: writeChoice},
	}
}

// nested is the part of a tool, or of a choice, that Chat puts under the name of its type.
func nested(object j.Value) j.Value { return object.Get(object.Type()).Or(object) }

func showTools(tools j.Value) j.Value {
	return tools.Map(func(_ int, tool j.Value) j.Value {
		return j.Object(j.Field("name", nested(tool).Get("name").Or(j.Null)))
	})
}

func showChoice(choice j.Value) j.Value {
	switch {
	case choice.Type() == "allowed_tools":
		return ChoiceMode(nested(choice).Get("mode"))
	case choice.Kind() == j.KindObject:
		return j.Typed("tool", j.Field("name", nested(choice).Get("name").Or(choice.Get("type"))))
	}
	return ChoiceMode(choice)
}

// applyAllowed takes out the caller's tools that its choice ruled out, once rules have changed the tools or the choice.
func applyAllowed(body, choice, offered j.Value) j.Value {
	ruledOut := map[string]bool{}
	for _, tool := range offered.Items() {
		ruledOut[tool.Get("name").Text()] = true
	}
	for _, tool := range nested(choice).Get("tools").Items() {
		delete(ruledOut, nested(tool).Get("name").Text())
	}
	if body.Get("tool_choice").Same(choice) {
		body = body.Set("tool_choice", nested(choice).Get("mode"))
	}
	return body.Set("tools", body.Get("tools").Map(func(_ int, tool j.Value) j.Value {
		if ruledOut[nested(tool).Get("name").Text()] {
			return j.Value{}
		}
		return tool
	}))
}
