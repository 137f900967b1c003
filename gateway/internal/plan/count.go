package plan

import (
	"encoding/base64"
	"net/http"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

// NoCounter is the answer that makes clients fall back on their own estimate.
func NoCounter(to *policy.Destination) *hub.Error {
	failure := hub.Errorf(http.StatusNotImplemented, "The provided model doesn't support counting tokens. Bedrock has no counter for %s.", to.ModelName())
	failure.Final = true
	return failure
}

// count wraps a body, as it would be sent, in a request to CountTokens.
func (p *Plan) count(body j.Value) error {
	p.Translation = nil
	if p.To.Protocol == v1alpha1.ProtocolInvokeModel {
		return p.countInvoke(body.Set("tools", body.Get("tools").OmitEmpty()).Bytes())
	}
	var counted j.Value
	for _, name := range [...]string{"messages", "system", "toolConfig", "additionalModelRequestFields"} {
		counted = counted.Set(name, body.Get(name))
	}
	return p.countInput("converse", counted)
}

func (p *Plan) countInvoke(body []byte) error {
	return p.countInput("invokeModel", j.Object(j.Field("body", j.String(base64.StdEncoding.EncodeToString(body)))))
}

// countInput names the base model, since CountTokens takes no profile or ARN.
func (p *Plan) countInput(form string, input j.Value) error {
	if p.To.Hidden() || p.To.Model.TokenCounter == "None" {
		return NoCounter(p.To)
	}
	p.Path, p.Header = modelPath(p.To.ID.Base, "count-tokens"), baseHeader()
	p.Body = j.Object(j.Field("input", j.Object(j.Field(form, input)))).Bytes()
	return nil
}
