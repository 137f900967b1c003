package upstream

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"time"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/plan"
)

// Send signs and sends a plan, once. It follows no redirect, since that would hand prompts to another host.
func (b *Backend) Send(ctx context.Context, p *plan.Plan) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, b.runtime+p.Path, bytes.NewReader(p.Body))
	if err != nil {
		return nil, fmt.Errorf("build the upstream request: %w", err)
	}
	request.Header = p.Header.Clone()

	credentials, err := b.credentials.Retrieve(ctx)
	if err != nil {
		return nil, hub.Errorf(http.StatusInternalServerError,
			"The gateway could not get its AWS credentials; its log has the cause. Your key is not at fault.").Because(err)
	}
	sum := sha256.Sum256(p.Body)
	if err := b.signer.SignHTTP(ctx, credentials, request, hex.EncodeToString(sum[:]), "bedrock", b.region, time.Now()); err != nil {
		return nil, fmt.Errorf("sign the upstream request: %w", err)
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

// RequestID is Bedrock's id for the request that a response answers.
func RequestID(response *http.Response) string {
	for _, name := range []string{"X-Amzn-Requestid", "X-Request-Id", "Request-Id"} {
		if id := response.Header.Get(name); id != "" {
			return id
		}
	}
	return ""
}
