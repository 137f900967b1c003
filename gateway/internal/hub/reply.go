package hub

import (
	"crypto/rand"

	"github.com/outcrop-dev/outcrop/gateway/internal/meter"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Reply makes a message that has not ended yet, with an id of its own.
func Reply(model, content j.Value) j.Value {
	return j.Object(j.Field("id", j.String("msg_"+rand.Text())), j.Field("type", j.String("message")),
		j.Field("role", j.String("assistant")), j.Field("model", model), j.Field("content", content),
		j.Field("stop_reason", j.Null), j.Field("stop_sequence", j.Null), j.Field("usage", meter.Usage{}.Value()))
}

// Fields that a message may have besides Anthropic's.
const (
	// FieldGuardrailAction is "INTERVENED" if a guardrail did, and FieldTrace holds its trace. Both are InvokeModel's.
	FieldGuardrailAction = "amazon-bedrock-guardrailAction"
	FieldTrace           = "amazon-bedrock-trace"
)

// StopReason is a message's, or "refusal" if a guardrail intervened, which InvokeModel reports beside an ordinary one.
func StopReason(message j.Value) string {
	if message.Get(FieldGuardrailAction).Text() == "INTERVENED" {
		return "refusal"
	}
	return message.Get("stop_reason").Text()
}
