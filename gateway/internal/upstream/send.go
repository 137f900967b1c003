package upstream

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"time"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/plan"
)

// Send signs and sends a plan, once. It follows no redirect, since that would hand prompts to another host.
func (b *Backend) Send(ctx context.Context, p *plan.Plan) (*http.Response, error) {
	url, err := b.endpoints.URL(p)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(p.Body))
	if err != nil {
		return nil, fmt.Errorf("build the upstream request: %w", err)
	}
	request.Header = p.Header.Clone()

	if err := b.authorize(request, p); err != nil {
		return nil, err
	}
	response, err := b.transport.RoundTrip(request)
	if err != nil {
		return nil, &hub.Error{
			Status: http.StatusServiceUnavailable, Type: hub.Internal, Detail: err.Error(),
			Message: fmt.Sprintf("The gateway could not reach Bedrock in %s; its log has the cause.", b.region),
		}
	}
	return response, nil
}

func (b *Backend) authorize(request *http.Request, p *plan.Plan) error {
	credentials, err := b.credentials.Retrieve(request.Context())
	if err != nil {
		return hub.Errorf(http.StatusInternalServerError,
			"The gateway could not get its AWS credentials; its log has the cause. Your key is not at fault.").Because(err)
	}
	if b.apiKey {
		request.Header.Set("Authorization", "Bearer "+credentials.SessionToken)
		return nil
	}
	service := "bedrock"
	if p.To.Endpoint == v1alpha1.EndpointMantle {
		service = "bedrock-mantle"
	}
	sum := sha256.Sum256(p.Body)
	return b.signer.SignHTTP(request.Context(), credentials, request, hex.EncodeToString(sum[:]), service, b.region, time.Now())
}

// RequestID is Bedrock's id for the request that a response answers.
func RequestID(response *http.Response) string {
	for _, name := range []string{"X-Amzn-Requestid", "X-Request-Id", "Request-Id"} {
		if id := response.Header.Get(name); id != "" {
			return id
		}
	}
	return ""
}
