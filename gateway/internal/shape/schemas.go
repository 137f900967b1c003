package shape

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
	"github.com/outcrop-dev/outcrop/gateway/internal/shape/schema"
)

// fitSchemas fits the schemas of the tools and of the answer to the subset that the model takes.
func (p *pass) fitSchemas() {
	p.body = p.tools.set(p.body, p.fitTools(p.tools.get(p.body)))
	if p.layout == &responsesLayout {
		p.mapTurns(func(_ int, item j.Value) j.Value { return item.Set("tools", p.fitTools(item.Get("tools"))) })
	}
	for _, format := range p.formats {
		stated := format.schema.get(p.body)
		fitter := schema.Fitter{Facts: &p.facts.Schemas, Enforced: format.strict == nil || format.strict.get(p.body).True()}
		if !stated.Present() || !fitter.Restricts() {
			continue
		}
		parsed := stated
		if stated.Kind() == j.KindString { // Converse takes it as text
			if p.fail(p.r.ReserveParse(stated.Text())); p.err != nil {
				return
			}
			parsed, _ = j.ParseString(stated.Text()) // Bedrock names the fault in one that does not parse
		}
		fitted := fitter.Fit(parsed)
		if fitted.Same(parsed) || !p.discloseSchema(&fitter, "output_schema") {
			continue
		}
		if stated.Kind() == j.KindString {
			fitted = j.String(fitted.String())
		}
		p.body = format.schema.set(p.body, fitted)
	}
}

func (p *pass) fitTools(tools j.Value) j.Value {
	return tools.Map(func(_ int, tool j.Value) j.Value {
		if tool.Type() == "namespace" {
			return tool.Set("tools", p.fitTools(tool.Get("tools")))
		}
		function := p.function.get(tool)
		stated := p.schema.get(function)
		fitter := schema.Fitter{Facts: &p.facts.Schemas, Enforced: function.Get("strict").True()}
		fitted := stated
		// OpenAI's protocols leave the root to the model, and take an empty schema for a tool without input.
		if !p.flat || refused(p.facts.Schemas.RootCombinators) && stated.Len() > 0 {
			fitted = fitter.FitRoot(fitted)
		}
		if fitted = fitter.Fit(fitted); fitted.Same(stated) || !p.discloseSchema(&fitter, "tool_schema") {
			return tool
		}
		return p.function.set(tool, p.schema.set(function, fitted))
	})
}

// discloseSchema reports whether there is memory for the fitted schema.
func (p *pass) discloseSchema(fitter *schema.Fitter, detail string) bool {
	if fitter.Lossy {
		p.lose(hub.RuleReshaped, detail)
	} else {
		p.byModel(hub.RuleReshaped, detail)
	}
	p.fail(p.r.Reserve(2 * int64(fitter.Copied)))
	return p.reserve()
}
