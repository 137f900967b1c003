package responses

import (
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// builtinTool is a tool that OpenAI defines and the client runs. Other models are offered it as a function.
type builtinTool struct {
	// field is where a call's item holds the function's input, and idPrefix starts the item's id.
	field, idPrefix string
	description     string
	schema          j.Value
}

// builtinTools are by their type. A call's item has that type with _call, and its result with _call_output.
var builtinTools = map[string]builtinTool{
	"apply_patch": {"operation", "apc_", "Create, change or delete one file.", j.Must(`{"type":"object","properties":{` +
		`"type":{"type":"string","enum":["create_file","update_file","delete_file"]},` +
		`"path":{"type":"string","description":"The file's path, relative to the workspace."},` +
		`"diff":{"type":"string","description":"For create_file, every line of the file with + before it. For update_file, one or more hunks: ` +
		`a line of @@, then lines that start with a space (unchanged), - (removed) or + (added). Give three unchanged lines around each change, ` +
		`and no file headers or line numbers. Leave it out for delete_file."}},"required":["type","path"]}`)},
	"shell": {"action", "sh_", "Run shell commands on the user's machine, in order.", j.Must(`{"type":"object","properties":{` +
		`"commands":{"type":"array","items":{"type":"string"},"description":"Each is a whole command line."},` +
		`"timeout_ms":{"type":"integer"},"max_output_length":{"type":"integer"}},"required":["commands"]}`)},
	"local_shell": {"action", "lsh_", "Run one program on the user's machine.", j.Must(`{"type":"object","properties":{` +
		`"command":{"type":"array","items":{"type":"string"},"description":"The program and its arguments. No shell reads them."},` +
		`"env":{"type":"object","description":"Further environment variables, with strings as their values."},` +
		`"working_directory":{"type":"string"},"timeout_ms":{"type":"integer"}},"required":["command"]}`)},
}

func isBuiltin(kind string) bool {
	_, known := builtinTools[kind]
	return known
}

func (d *decoder) builtinDefinition(tool j.Value) j.Value {
	d.Only(tool, "type", "environment", "allowed_callers")
	d.calling(tool)
	d.Changes.Add(hub.RuleReshaped, "tool:"+tool.Type(), d.Cause)
	builtin := builtinTools[tool.Type()]
	description := builtin.description
	if skills := tool.Get("environment", "skills"); skills.Len() > 0 {
		description += "\n\nThese skills are installed. To use one, read the SKILL.md under its path: " + skills.String()
	}
	return j.Object(j.Field("description", j.String(description)), j.Field("input_schema", builtin.schema))
}

func (d *decoder) builtinCall(call j.Value) j.Value {
	field := builtinTools[strings.TrimSuffix(call.Type(), "_call")].field
	d.onlyInItem(call, "call_id", field, "environment")
	var input []j.Member
	for name, value := range d.Need(call, field, j.KindObject).Fields() {
		// An SDK's nulls, and what builtinItem fills in, were not the model's words.
		if value.Present() && (name != "env" || value.Len() > 0) && (name != "type" || value.Text() != "exec") {
			input = append(input, j.Field(name, value))
		}
	}
	return j.Typed("tool_use", j.Field("id", d.Need(call, "call_id", j.KindString)), j.Field("name", d.nameOf(call)), j.Field("input", j.Object(input...)))
}

func (d *decoder) builtinResult(item j.Value) j.Value {
	d.onlyInItem(item, "call_id", "output", "max_output_length")
	id := "call_id"
	if item.Type() == "local_shell_call_output" && !item.Get(id).Present() {
		id = "id" // OpenAI's own SDKs send the call's id in this field
	}
	var blocks []j.Value
	if item.Type() == "shell_call_output" {
		blocks = openai.AppendText(nil, j.String(d.Need(item, "output", j.KindArray).String()))
	} else {
		blocks = d.content(item, "output", false)
	}
	result := openai.ToolResult(d.Need(item, id, j.KindString), blocks, j.Value{})
	if item.Get("status").Text() == "failed" {
		return result.Set("is_error", j.Bool(true))
	}
	return result
}

// builtinItem is the output item for a call of a built-in tool. Whole is not set if the input was cut short.
func (w *writer) builtinItem(name string, id, input j.Value, whole bool) j.Value {
	status := "completed"
	if !whole {
		status, input = "incomplete", j.Object()
	}
	var environment j.Value
	switch name {
	case "shell":
		environment = j.Typed("local")
		input = input.Set("timeout_ms", input.Get("timeout_ms").Or(j.Null)).Set("max_output_length", input.Get("max_output_length").Or(j.Null))
	case "local_shell":
		input = input.Set("type", j.String("exec")).Set("env", input.Get("env").Or(j.Object()))
	}
	builtin := builtinTools[name]
	return j.Typed(name+"_call", w.itemID(builtin.idPrefix), j.Field("status", j.String(status)), j.Field("call_id", id),
		j.Field(builtin.field, input), j.Field("environment", environment))
}
