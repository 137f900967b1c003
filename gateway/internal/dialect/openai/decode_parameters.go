package openai

import (
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// SetEffort says a reasoning effort in the hub's terms. Readable asks for the text of the reasoning.
func (d *Decoder) SetEffort(effort j.Value, readable bool) {
	if effort.Text() == "none" {
		d.Set("thinking", j.Typed("disabled"))
		return
	}
	thinking := j.Typed("adaptive")
	if readable {
		thinking = thinking.Set("display", j.String("summarized"))
	}
	d.Set("thinking", thinking)
	if effort.Present() {
		d.Set("output_config", d.Body.Get("output_config").Set("effort", effort))
	}
}

// SetSamplers copies the samplers, which have the same names in the hub.
func (d *Decoder) SetSamplers(body j.Value) {
	for _, name := range [...]string{"temperature", "top_p", "top_k"} {
		d.Set(name, d.Optional(body, name, j.KindNumber))
	}
}

// SetUser takes the end user's id, by its newer name or its older.
func (d *Decoder) SetUser(body j.Value) {
	user := d.Optional(body, "safety_identifier", j.KindString).Or(d.Optional(body, "user", j.KindString))
	d.Set("metadata", j.Object(j.Field("user_id", user)).OmitEmpty())
}

// fastTier is OpenAI's newer name for the priority tier.
const fastTier = "fast"

// SetTier takes a service tier that Bedrock has.
func (d *Decoder) SetTier(body j.Value) {
	switch tier := d.Optional(body, "service_tier", j.KindString).Text(); tier {
	case "", "auto", "default":
	case fastTier:
		d.Options.Tier = "priority"
	case "flex", "priority", "reserved":
		d.Options.Tier = strings.Clone(tier)
	default:
		d.Lose("service_tier")
	}
}

// SetSchema asks for a reply that fits a JSON schema. The hub's format is enforced unless it says otherwise. A caller that
// does not say gets that only for a schema which strict mode would take as it is.
func (d *Decoder) SetSchema(schema, strict j.Value) {
	format := j.Typed("json_schema", j.Field("schema", schema))
	if !strict.True() && (strict.Present() || !closedSchema(schema)) {
		format = format.Set("strict", j.Bool(false))
	}
	d.Set("output_config", d.Body.Get("output_config").Set("format", format))
}

// Changing jsonInstruction changes the prefix of conversations under way.
var jsonInstruction = hub.Text(j.String("Answer with one valid JSON object and nothing else: no prose and no code fence."))

// SetJSONMode puts an instruction in place of JSON mode, which only OpenAI has. Field is where the caller asked for it.
func (d *Decoder) SetJSONMode(field string) {
	d.Set("system", d.Body.Get("system").Append(jsonInstruction))
	d.Changes.Lose(hub.RuleReshaped, field, d.Cause) // nothing holds the model to it
}
