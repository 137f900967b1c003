package hub

import (
	"crypto/rand"
	"net/http"

	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Reply makes a message that has not ended yet, with an id of its own.
func Reply(model, content j.Value) j.Value {
	return j.Object(j.Field("id", j.String("msg_"+rand.Text())), j.Field("type", j.String("message")),
		j.Field("role", j.String("assistant")), j.Field("model", model), j.Field("content", content),
		j.Field("stop_reason", j.Null), j.Field("stop_sequence", j.Null), j.Field("usage", Usage{}.Value()))
}

// Thinking makes a thinking block. What is absent comes out empty.
func Thinking(text, signature j.Value) j.Value {
	empty := j.String("")
	return j.Typed("thinking", j.Field("thinking", text.Or(empty)), j.Field("signature", signature.Or(empty)))
}

// BrokenStream reports frames that do not add up to a reply.
func BrokenStream(problem string) error {
	return Errorf(http.StatusBadGateway, "Bedrock's stream is broken: %s.", problem)
}
