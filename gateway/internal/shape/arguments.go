package shape

import (
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

func isOddArgument(name string) bool {
	return name == "" || len(name) > maxAlias || strings.ContainsFunc(name, func(c rune) bool { return isOdd(c) && c != '.' })
}

// fitArgumentNames gives an alias to each argument of a tool whose name would be refused, in its schema and its calls.
// The names of nested properties are not checked upstream.
func (p *pass) fitArgumentNames() {
	if p.flat || !refused(p.facts.Schemas.AnyArgumentNames) {
		return
	}
	var aliases map[string]string
	var restore []string
	p.body = p.tools.set(p.body, p.tools.get(p.body).Map(func(_ int, tool j.Value) j.Value {
		function := p.function.get(tool)
		schema := p.schema.get(function)
		for name := range schema.Get("properties").Fields() {
			if !isOddArgument(name) || aliases[name] != "" {
				continue
			}
			if aliases == nil {
				aliases = map[string]string{}
			}
			original := j.String(strings.Clone(name)).String()
			aliases[name], restore = alias(name), append(restore, `"`+alias(name)+`"`, original)
			p.r.Keep(original)
		}
		if aliases == nil {
			return tool
		}
		required := schema.Get("required").Map(func(_ int, name j.Value) j.Value { return j.NonEmpty(aliases[name.Text()]).Or(name) })
		schema = schema.Set("properties", withAliases(schema.Get("properties"), aliases)).Set("required", required)
		return p.function.set(tool, p.schema.set(function, schema))
	}))
	if aliases == nil || !p.reserve() {
		return
	}
	p.mapBlocks(func(block j.Value, k kind, _ place) j.Value {
		if k != kindCall {
			return block
		}
		return p.callInput.set(block, withAliases(p.callInput.get(block), aliases))
	})
	p.byModel(hub.RuleReshaped, "argument_name")
	if !p.r.Call.Count {
		p.r.EditReply(&argumentNames{originals: strings.NewReplacer(restore...)})
	}
}

func withAliases(object j.Value, aliases map[string]string) j.Value {
	var fields []j.Member
	changed := false
	for name, value := range object.Fields() {
		if short, found := aliases[name]; found {
			name, changed = short, true
		}
		fields = append(fields, j.Field(name, value))
	}
	if !changed {
		return object
	}
	return j.Object(fields...)
}

// argumentNames gives a call's arguments their names back. An alias may be split between deltas, so the input comes whole.
type argumentNames struct {
	originals *strings.Replacer
	input     strings.Builder
}

func (a *argumentNames) EditEvent(event hub.Event, emit func(hub.Event) error) error {
	switch {
	case event.Kind == hub.Delta && event.Value.Type() == "input_json_delta":
		a.input.WriteString(event.Value.Get("partial_json").Text())
		return nil
	case event.Kind == hub.BlockStop && a.input.Len() > 0:
		input := j.String(a.originals.Replace(a.input.String()))
		a.input.Reset()
		if err := emit(hub.Event{Kind: hub.Delta, Value: j.Typed("input_json_delta", j.Field("partial_json", input))}); err != nil {
			return err
		}
	}
	return emit(event)
}
