package converse

import (
	"crypto/rand"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// reader gives a Converse reply the Messages shape.
type reader struct {
	model  j.Value
	header http.Header
	// native is set if the caller speaks Converse too, and so can be given any block.
	native bool

	// The rest is for a stream.
	started bool
	blocks  int
	open    streamedBlock
	// stop is the messageStop event, which waits for the usage.
	stop j.Value
}

func (r *reader) ReadReply(body j.Value) (j.Value, error) {
	blocks := body.Get("output", "message", "content")
	if blocks.Kind() != j.KindArray {
		return body, apierror.Untranslatable("it has no content")
	}
	ending, err := r.ending(body, body)
	if err != nil {
		return body, err
	}
	content := make([]j.Value, blocks.Len())
	for i, block := range blocks.Items() {
		content[i], err = readBlock(block)
		switch {
		case r.native && (err != nil || content[i].Type() == "image"):
			content[i] = hub.Wrap(block)
		case err != nil:
			return body, err
		}
	}
	message := hub.Reply(r.model, j.Array(content...))
	for name, value := range ending.Fields() {
		message = message.Set(name, value)
	}
	return message, nil
}

var emptyText = j.String("")

// readBlock is absent for empty text, which some models send and Messages refuses when it is replayed.
func readBlock(block j.Value) (j.Value, error) {
	text, cited, reasoning := block.Get("text"), block.Get("citationsContent"), block.Get("reasoningContent")
	switch {
	case text.Present() && !text.OmitEmpty().Exists():
		return j.Value{}, nil
	case text.Present():
		return hub.Text(text), nil
	case cited.Present():
		citations := cited.Get("citations").Map(func(_ int, citation j.Value) j.Value { return decodeCitation(citation) })
		return hub.Text(joinedText(cited.Get("content"))).Set("citations", citations.OmitEmpty()), nil
	case reasoning.Get("redactedContent").Present():
		return readRedacted(reasoning.Get("redactedContent")), nil
	case reasoning.Get("reasoningText").Present():
		return readThinking(reasoning.Get("reasoningText")), nil
	case block.Get("image").Present():
		return readImage(block.Get("image", "format").Text(), block.Get("image", "source", "bytes"))
	}
	return readToolUse(block)
}

func readImage(format string, data j.Value) (j.Value, error) {
	if data.Blank() {
		return data, apierror.Untranslatable("the model failed to make its image, or did not include the image's bytes")
	}
	return j.Typed("image", j.Field("source", j.Typed("base64", j.Field("media_type", j.String("image/"+format)), j.Field("data", data)))), nil
}

func readRedacted(data j.Value) j.Value { return j.Typed("redacted_thinking", j.Field("data", data)) }

func readThinking(reasoning j.Value) j.Value {
	return hub.Thinking(reasoning.Get("text"), reasoning.Get("signature"))
}

// readToolUse takes a whole block or the start of one, and refuses any other kind.
func readToolUse(block j.Value) (j.Value, error) {
	call := block.Get("toolUse")
	switch {
	case !call.Present():
		return call, unknownBlock(block)
	case call.Type() == "server_tool_use":
		return call, apierror.Untranslatable("it holds a call to a tool that Bedrock runs itself")
	}
	id := call.Get("toolUseId")
	if id.Blank() {
		id = j.String("tooluse_" + rand.Text())
	}
	return j.Typed("tool_use", j.Field("id", id), j.Field("name", call.Get("name")), j.Field("input", readInput(call.Get("input")))), nil
}

// readInput unwraps an object that came as JSON text. Converse allows any JSON there, and the other dialects do not.
func readInput(input j.Value) j.Value {
	if parsed, err := j.ParseString(input.Text()); err == nil && parsed.Kind() == j.KindObject {
		return parsed
	}
	return input.OmitEmpty().Or(j.Object())
}

func unknownBlock(block j.Value) error {
	for name := range block.Fields() {
		return apierror.Untranslatable("its %.40q block has no form outside Converse", name)
	}
	return apierror.Untranslatable("it holds an empty block")
}

// ending joins a stream's last two events. A whole reply has the fields of both.
func (r *reader) ending(stop, metadata j.Value) (j.Value, error) {
	reason, action := stop.Get("stopReason"), j.Value{}
	switch text := reason.Text(); {
	case text == "":
		return reason, apierror.Untranslatable("it has no stop reason")
	case strings.HasPrefix(text, "malformed_") && !r.native:
		// Clients take a stop reason that they do not know for a normal end. An error makes them try again.
		return reason, apierror.Errorf(http.StatusBadGateway, "The model's output was not usable: Bedrock stopped it with %.40s.", text)
	case text == "guardrail_intervened":
		reason, action = j.String("refusal"), j.String("INTERVENED")
	case text == "content_filtered":
		reason = j.String("refusal")
	}
	r.noteHeader(hub.HeaderLatency, metadata.Get("performanceConfig", "latency"))
	r.noteHeader(hub.HeaderTier, metadata.Get("serviceTier", "type"))
	fields := stop.Get("additionalModelResponseFields")
	var native j.Value
	if r.native {
		native = metadata.Delete("output", "stopReason", "p").Set("additionalModelResponseFields", fields)
	}
	return j.Object(j.Field("stop_reason", reason), j.Field(hub.FieldNative, native),
		j.Field("stop_details", fields.Get("stop_details").Or(fields.Get("delta", "stop_details"))),
		j.Field("stop_sequence", fields.Get("stop_sequence").Or(fields.Get("delta", "stop_sequence")).Or(j.Null)),
		j.Field("usage", readUsage(metadata.Get("usage"))),
		j.Field(hub.FieldGuardrailAction, action), j.Field(hub.FieldTrace, readTrace(metadata.Get("trace")))), nil
}

func (r *reader) noteHeader(name string, value j.Value) {
	if text := value.Text(); text != "" {
		r.header.Set(name, strings.Clone(text))
	}
}

func readUsage(usage j.Value) j.Value {
	counts, details := usageOf(gjson.Parse(usage.String())).Value(), usage.Get("cacheDetails")
	if details.Len() == 0 {
		return counts
	}
	written := map[string]int{}
	for _, detail := range details.Items() {
		written[detail.Get("ttl").Text()] += detail.Get("inputTokens").Int()
	}
	return counts.Set("cache_creation", j.Object(
		j.Field("ephemeral_5m_input_tokens", j.Int(written["5m"])), j.Field("ephemeral_1h_input_tokens", j.Int(written["1h"]))))
}

// readTrace gives a guardrail's trace InvokeModel's form. It is the inverse of writeTrace.
func readTrace(trace j.Value) j.Value {
	guardrail := trace.Get("guardrail")
	if !guardrail.Present() {
		return trace.OmitEmpty()
	}
	var outputs []j.Value
	for id, assessments := range guardrail.Get("outputAssessments").Fields() {
		for _, assessment := range assessments.Items() {
			outputs = append(outputs, j.Object(j.Field(id, assessment)))
		}
	}
	return trace.Set("guardrail", guardrail.Delete("inputAssessment", "outputAssessments").
		Set("input", guardrail.Get("inputAssessment")).Set("outputs", j.Array(outputs...).OmitEmpty()))
}
