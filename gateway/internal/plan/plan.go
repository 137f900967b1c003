// Package plan turns a call into the request that goes to Bedrock. It does no I/O, and equal input gives equal bytes.
package plan

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
	"github.com/outcrop-dev/outcrop/gateway/internal/rules"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

// Plan is one request to Bedrock, short of its signature.
type Plan struct {
	// Path is escaped, and follows the backend's base URL.
	Path    string
	Header  http.Header
	Body    []byte
	Changes hub.Changes
}

// bedrockVersion is the one API version that every Claude model takes.
var bedrockVersion = j.String("bedrock-2023-05-31")

// Build plans a call for one destination.
func Build(call *hub.Call, to *policy.Destination) (*Plan, error) {
	request, err := call.Dialect.DecodeRequest(call)
	if err != nil {
		return nil, err
	}
	rules.Apply(request, to)

	body := request.Body.Delete("model", "stream").
		Set("anthropic_version", bedrockVersion).
		Set("anthropic_beta", j.Strings(request.Betas).OmitEmpty())
	// Nothing of the caller's goes into the headers: its credentials are not Bedrock's business.
	plan := &Plan{Header: http.Header{"Content-Type": {"application/json"}}, Body: body.Bytes(), Changes: request.Changes}
	if call.Stream {
		plan.Path = modelPath(to.ModelID(), "invoke-with-response-stream")
		plan.Header.Set("X-Amzn-Bedrock-Accept", "application/json")
	} else {
		plan.Path = modelPath(to.ModelID(), "invoke")
		plan.Header.Set("Accept", "application/json")
	}
	return plan, nil
}

// modelPath makes the id one path segment, escaped as the AWS SDKs do.
func modelPath(id, operation string) string {
	return "/model/" + strings.ReplaceAll(url.PathEscape(id), ":", "%3A") + "/" + operation
}
