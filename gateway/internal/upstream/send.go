package upstream

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/plan"
)

// Send signs and sends a plan, once. It follows no redirect, since that would hand prompts to another host.
// Release lets go of the body, which net/http would keep for as long as the response is open.
func (b *Backend) Send(ctx context.Context, p *plan.Plan) (_ *http.Response, release func(), _ error) {
	url, err := b.endpoints.URL(p)
	if err != nil {
		return nil, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, nil)
	if err != nil {
		return nil, nil, fmt.Errorf("build the upstream request: %w", err)
	}
	release = attach(request, p.Body)
	request.Header = p.Header.Clone()

	if err := b.authorize(request, p); err != nil {
		return nil, nil, err
	}
	response, err := b.transport.RoundTrip(request)
	if err != nil {
		return nil, nil, &apierror.Error{
			Status: http.StatusServiceUnavailable, Type: apierror.Internal, Detail: err.Error(),
			Message: fmt.Sprintf("The gateway could not reach Bedrock in %s; its log has the cause.", b.who.region),
		}
	}
	// Credentials can be revoked, or expire early. The next request then gets new ones.
	if temporary, ok := b.credentials.(*renewing); ok && strings.HasPrefix(response.Header.Get("X-Amzn-Errortype"), "ExpiredToken") {
		temporary.invalidate()
	}
	return response, release, nil
}

func (b *Backend) authorize(request *http.Request, p *plan.Plan) error {
	credentials, err := b.credentials.Retrieve(request.Context())
	if err != nil {
		return apierror.Errorf(http.StatusInternalServerError,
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
	return b.signer.SignHTTP(request.Context(), credentials, request, digest(p.Body), service, b.who.region, time.Now())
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
