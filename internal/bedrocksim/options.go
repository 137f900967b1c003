package bedrocksim

import (
	"fmt"
	"mime"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	headerLatency          = "X-Amzn-Bedrock-PerformanceConfig-Latency"
	headerTier             = "X-Amzn-Bedrock-Service-Tier"
	headerGuardrail        = "X-Amzn-Bedrock-GuardrailIdentifier"
	headerGuardrailVersion = "X-Amzn-Bedrock-GuardrailVersion"
	headerTrace            = "X-Amzn-Bedrock-Trace"
	headerProject          = "X-Amzn-Bedrock-ProjectIdentifier"
	headerMetadata         = "X-Amzn-Bedrock-Request-Metadata"
)

// callOptions are Bedrock's own settings: headers on InvokeModel, and fields on Converse.
type callOptions struct {
	guardrail, guardrailVersion, trace string
	latency, tier, project, metadata   string
}

func (o callOptions) traced() bool { return strings.HasPrefix(strings.ToLower(o.trace), "enabled") }

const metadataCharacters = `[a-zA-Z0-9\s:_@$#=/+,-.]`

var (
	guardrailID      = pattern(`[a-z0-9]+|arn:aws(-[^:]+)?:bedrock:[a-z0-9-]{1,20}:[0-9]{12}:guardrail/[a-z0-9]+`)
	guardrailVersion = pattern(`[1-9][0-9]{0,7}|DRAFT`)
	latencyMode      = enum("standard", "optimized")
	serviceTier      = enum("priority", "default", "flex", "reserved")
	projectID        = pattern(`[a-zA-Z0-9_-]+|arn:aws(-[^:]+)?:[a-z-]+:[a-z0-9-]{1,20}:[0-9]{12}:project/[a-zA-Z0-9_-]+`)
	requestMetadata  = allOf(mapOf(pattern(metadataCharacters+`{1,256}`), pattern(metadataCharacters+`{0,256}`)), sized(1, 16))

	headerShapes = []struct {
		name  string
		shape shape
	}{
		{headerGuardrail, guardrailID}, {headerGuardrailVersion, guardrailVersion}, {headerTrace, enum("ENABLED", "DISABLED", "ENABLED_FULL")},
		{headerLatency, latencyMode}, {headerTier, serviceTier}, {headerProject, projectID},
		{headerMetadata, allOf(sized(0, 8500), embedded(requestMetadata))},
	}
)

// embedded is a string that holds JSON of the given shape.
func embedded(s shape) shape {
	return allOf(aString, func(t *target, path string, value gjson.Result) *apiError {
		inner, err := parseObject([]byte(value.Str))
		if err != nil {
			return violates(path, "be a JSON object")
		}
		return s(t, path, inner)
	})
}

func invokeOptions(h http.Header) (callOptions, *apiError) {
	if mediaType, _, _ := mime.ParseMediaType(h.Get("Content-Type")); h.Get("Content-Type") != "" && mediaType != "application/json" {
		return callOptions{}, invalid("The provided Content Type is invalid or not supported for this model")
	}
	for _, header := range headerShapes {
		if value := h.Get(header.name); value != "" {
			if err := header.shape(nil, header.name, gjson.Result{Type: gjson.String, Str: value}); err != nil {
				return callOptions{}, err
			}
		}
	}
	return callOptions{
		guardrail: h.Get(headerGuardrail), guardrailVersion: h.Get(headerGuardrailVersion), trace: h.Get(headerTrace),
		latency: h.Get(headerLatency), tier: h.Get(headerTier), project: h.Get(headerProject), metadata: h.Get(headerMetadata),
	}, nil
}

func converseOptions(top map[string]gjson.Result) callOptions {
	guardrail := top["guardrailConfig"]
	return callOptions{
		guardrail: guardrail.Get("guardrailIdentifier").Str, guardrailVersion: guardrail.Get("guardrailVersion").Str, trace: guardrail.Get("trace").Str,
		latency: top["performanceConfig"].Get("latency").Str, tier: top["serviceTier"].Get("type").Str,
		project: top["projectIdentifier"].Str, metadata: top["requestMetadata"].Raw,
	}
}

// accept checks the options against each other. Bedrock's replies have no place for the project and
// the request metadata, so it echoes them in headers of the simulator's own.
func (x *exchange) accept(o callOptions) *apiError {
	if (o.guardrail == "") != (o.guardrailVersion == "") {
		return invalid("GuardrailIdentifier and GuardrailVersion must be specified together.")
	}
	if o.project != "" && o.project != "default" && strings.Contains(x.r.PathValue("id"), ":application-inference-profile/") {
		return invalid("Application inference profiles can only be used with the default project.")
	}
	x.echo("X-Sim-Project", o.project)
	x.echo("X-Sim-Request-Metadata", canonicalJSON(o.metadata))
	return x.checkGuardrailRegion(o.guardrail)
}

func (x *exchange) echo(header, value string) {
	if value != "" {
		x.w.Header().Set(header, value)
	}
}

// renderAssessment is the guardrail's finding on the input, which both protocols trace in one form.
func renderAssessment(r *reply) string {
	finding := `{}`
	if r.intervened() {
		finding = `{"wordPolicy":{"customWords":[{"match":"SIM_guardrail_END","action":"BLOCKED","detected":true}]}}`
	}
	return fmt.Sprintf(`{%s:%s}`, encode(r.request.options.guardrail), finding)
}
