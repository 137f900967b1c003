package converse

import (
	"cmp"
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/admission"
	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// inferenceFields pair the fields of inferenceConfig with their Messages names.
var inferenceFields = [...]struct{ converse, messages string }{
	{"maxTokens", "max_tokens"}, {"temperature", "temperature"}, {"topP", "top_p"}, {"stopSequences", "stop_sequences"},
}

// Decode implements hub.Dialect.
func (Dialect) Decode(r *hub.Request) (hub.ReplyWriter, error) {
	d := decoder{Request: r}
	if err := d.decode(); err != nil {
		return nil, err
	}
	if d.foreign != "" {
		return nil, r.Uncarried(d.foreign)
	}
	if !r.To.TakesClaudeFields() {
		liftEffort(r)
	}
	r.Changes = append(r.Changes, d.reshaped...)
	return newWriter(r.Call.Body.Get("additionalModelResponseFieldPaths"), r.Translation)
}

// decoder gives a Converse request the Messages shape. What has no such shape matters only if the request leaves
// the dialect, so it is noted and not refused.
type decoder struct {
	*hub.Request
	// foreign names the first thing that only Converse can carry.
	foreign  string
	reshaped hub.Changes
	// refusal is set if there was no memory for some part of the request.
	refusal error
}

func (d *decoder) noteForeign(name string) {
	if d.foreign == "" {
		d.foreign = name
	}
}

// only notes the first field of an object that is not among the known ones.
func (d *decoder) only(object j.Value, path string, known ...string) {
	if object.Present() && object.Kind() != j.KindObject {
		d.noteForeign(strings.TrimSuffix(path, ".") + " that is not an object")
	}
	for name, value := range object.Fields() {
		if value.Present() && !slices.Contains(known, name) {
			d.noteForeign(path + name)
		}
	}
}

func (d *decoder) decode() (err error) {
	// A splice decodes too, so it has two trees like a translation.
	if d.Translation == nil {
		if err := d.Reserve(admission.Size{Values: d.Call.Size.Values}.TranslationCost()); err != nil {
			return err
		}
	}
	body := d.Call.Body
	d.only(body, "", "messages", "system", "inferenceConfig", "toolConfig", "outputConfig", "additionalModelRequestFields",
		"additionalModelResponseFieldPaths", "guardrailConfig", "performanceConfig", "serviceTier", "requestMetadata", "projectIdentifier")
	d.Body = j.Object(
		j.Field("messages", body.Get("messages").Map(func(_ int, message j.Value) j.Value { return d.message(message) })),
		j.Field("system", d.blocks(body.Get("system")).OmitEmpty()))

	config := body.Get("inferenceConfig")
	d.only(config, "inferenceConfig.", "maxTokens", "temperature", "topP", "stopSequences")
	for _, field := range inferenceFields {
		d.Set(field.messages, config.Get(field.converse).OmitEmpty())
	}
	d.tools(body.Get("toolConfig"))
	additional := body.Get("additionalModelRequestFields")
	if err := d.additional(additional); err != nil {
		return err
	}
	d.output(body.Get("outputConfig"))
	d.options(body)
	d.Betas, err = hub.MergeBetas(additional.Get("anthropic_beta"), nil)
	return cmp.Or(d.refusal, err)
}

func (d *decoder) message(message j.Value) j.Value {
	d.only(message, "messages[].", "role", "content")
	return j.Object(j.Field("role", message.Get("role")), j.Field("content", d.blocks(message.Get("content"))))
}

// maxAdditionalFields is far above what any model has, and keeps lifting them cheap.
const maxAdditionalFields = 256

func (d *decoder) additional(fields j.Value) error {
	if fields.Present() && fields.Kind() != j.KindObject {
		d.noteForeign("additionalModelRequestFields that is not an object")
	}
	if fields.Len() > maxAdditionalFields {
		return apierror.Invalid("additionalModelRequestFields: more than %d fields", maxAdditionalFields)
	}
	for name, value := range fields.Fields() {
		// Converse takes Claude's thinking under a second name.
		if name == "reasoning_config" && value.Kind() == j.KindObject {
			name = "thinking"
		}
		if d.Body.Get(name).Exists() || name == "model" || name == "stream" {
			d.noteForeign("additionalModelRequestFields." + name + ", which the request sets elsewhere too")
			continue
		}
		d.Set(name, value)
	}
	return nil
}

func (d *decoder) tools(config j.Value) {
	d.only(config, "toolConfig.", "tools", "toolChoice")
	d.Set("tools", d.marked(config.Get("tools"), func(tool j.Value) j.Value {
		d.only(tool, "toolConfig.tools[].", "toolSpec")
		spec := tool.Get("toolSpec")
		d.only(spec, "toolSpec.", "name", "description", "inputSchema", "strict")
		return j.Object(j.Field("name", spec.Get("name")), j.Field("description", spec.Get("description").OmitNull()),
			j.Field("input_schema", spec.Get("inputSchema", "json")), j.Field("strict", spec.Get("strict").OmitNull()))
	}).OmitEmpty())

	choice := config.Get("toolChoice")
	d.only(choice, "toolChoice.", "auto", "any", "tool")
	for kind, value := range choice.Fields() {
		d.Set("tool_choice", j.Typed(kind, j.Field("name", value.Get("name"))))
	}
}

func (d *decoder) output(config j.Value) {
	d.only(config, "outputConfig.", "effort", "textFormat")
	merged := d.Body.Get("output_config")
	if effort := config.Get("effort"); effort.Present() {
		merged = merged.Set("effort", effort)
	}
	if format := config.Get("textFormat"); format.Present() {
		described := format.Get("structure", "jsonSchema")
		text := described.Get("schema").Text()
		if err := d.ReserveParse(text); err != nil {
			d.refusal = cmp.Or(d.refusal, err)
			return
		}
		schema, err := j.ParseString(text)
		if err != nil {
			d.noteForeign("outputConfig.textFormat whose schema is not JSON")
		}
		if description := described.Get("description"); description.Present() && !schema.Get("description").Exists() {
			schema = schema.Set("description", description)
		}
		merged = merged.Set("format", j.Typed("json_schema", j.Field("schema", schema)))
	}
	d.Set("output_config", merged)
}

// options lets the body's settings replace those of any headers.
func (d *decoder) options(body j.Value) {
	guardrail, options := body.Get("guardrailConfig"), &d.Options
	d.only(guardrail, "guardrailConfig.", "guardrailIdentifier", "guardrailVersion", "trace", "streamProcessingMode")
	d.only(body.Get("performanceConfig"), "performanceConfig.", "latency")
	d.only(body.Get("serviceTier"), "serviceTier.", "type")
	take := func(option *string, name string, value j.Value) {
		if value.Kind() == j.KindString {
			*option = strings.Clone(value.Text())
		} else if value.Present() {
			d.noteForeign(name + " that is not a string")
		}
	}
	take(&options.GuardrailID, "guardrailIdentifier", guardrail.Get("guardrailIdentifier"))
	take(&options.GuardrailVersion, "guardrailVersion", guardrail.Get("guardrailVersion"))
	take(&options.Trace, "trace", guardrail.Get("trace"))
	take(&options.Latency, "latency", body.Get("performanceConfig", "latency"))
	take(&options.Tier, "serviceTier.type", body.Get("serviceTier", "type"))
	take(&options.Project, "projectIdentifier", body.Get("projectIdentifier"))
	options.Trace = strings.ToUpper(options.Trace)
	if metadata := body.Get("requestMetadata"); metadata.Len() > 0 {
		var compact j.Value // a header cannot hold the caller's line breaks
		for name, value := range metadata.Fields() {
			if compact.Len() > maxMetadataPairs {
				break // Bedrock refuses it already
			}
			compact = compact.Set(name, value)
		}
		options.Metadata = compact.String()
	}
	if guardrail.Get("streamProcessingMode").Text() == "async" {
		d.reshaped.Lose(hub.RuleDropped, "guardrailConfig.streamProcessingMode", d.ProtocolCause())
	}
}

const maxMetadataPairs = 16
