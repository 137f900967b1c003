package gateway_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/outcrop-dev/outcrop/gateway"
	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/ingress"
	"github.com/outcrop-dev/outcrop/gateway/internal/meter"
	"github.com/outcrop-dev/outcrop/gateway/internal/plan"
	"github.com/outcrop-dev/outcrop/gateway/internal/relay"
	"github.com/outcrop-dev/outcrop/internal/manifest"
	"github.com/outcrop-dev/outcrop/internal/policy"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// These helpers run the gateway's code without sockets, for tests that need thousands of requests.

const offlineClaude = "claude-sonnet-4-5"

// offlineMantle has a model for each protocol that streams server-sent events.
var offlineMantle = map[string]string{"Messages": "claude-haiku-4-5", "ChatCompletions": gptOSS, "Responses": gptOSS}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// offlinePolicy serves every name, with Claude on one protocol, or with a model that speaks it.
type offlinePolicy struct {
	dryRun *gateway.DryRun
	table  *policy.Table
}

var offlinePolicies = sync.OnceValue(func() map[string]offlinePolicy {
	policies := map[string]offlinePolicy{}
	for _, protocol := range everyProtocol {
		spec, target := ", claudeProtocol: "+protocol, "inferenceProfile: us"
		if model := offlineMantle[protocol]; model != "" {
			spec, target = "", "model: "+model+", protocol: "+protocol+", "+onMantle
		}
		text := "apiVersion: outcrop.dev/v1alpha1\nkind: ModelGateway\nmetadata: {name: main}\nspec: {region: us-east-1" +
			spec + "}\n---\n" + routeTo(target, "") + "---\n" +
			// These specs are about the protocols, which carry files and caps that this model would not take.
			Object("ModelProfile", "capable", "models: [openai.gpt-oss-120b], maxOutputTokens: 400000, contextTokens: 1000000, inputs: {images: Accepted, documents: Accepted}")
		set := must(manifest.Read("policy.yaml", strings.NewReader(text)))
		snapshot := must(policy.Compile(set.Objects, policy.Options{}).Snapshots[types.NamespacedName{Namespace: "default", Name: "main"}].Encode())
		policies[protocol] = offlinePolicy{must(gateway.NewDryRun(snapshot)), must(policy.Open(snapshot))}
	}
	return policies
})

func offlineRender(protocol, path, body string) (*gateway.Rendering, error) {
	return offlinePolicies()[protocol].dryRun.Render(httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
}

// offlineRelay gives a caller of one of everyCaller the bytes of an upstream's 200.
func offlineRelay(api, protocol string, stream bool, upstream io.Reader) *httptest.ResponseRecorder {
	path, body := askAs(api, offlineClaude, "Hi", stream)
	request := must(http.NewRequest(http.MethodPost, path, nil))
	route, table := must(ingress.Match(request)), offlinePolicies()[protocol].table
	call := must(route.Call(request.Header, []byte(body), nil))
	call.Caller = table.Reviewer()
	planned := must((&plan.Planner{Table: table, Route: table.Route(call.Model), Call: call}).Next(func(*plan.Plan) bool { return true }))

	recorder := httptest.NewRecorder()
	answer := &relay.Relay{Caller: recorder, Envelope: route.Envelope}
	carry := answer.Unary
	if stream {
		carry = func(ctx context.Context, response *http.Response, p *plan.Plan) (meter.Usage, error) {
			ctx, attempt := answer.Open(ctx, p, relay.Terms{Idle: time.Hour, Committing: func() {}})
			defer attempt.Close()
			return attempt.Copy(ctx, response)
		}
	}
	response := &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(upstream)}
	if stream && offlineMantle[protocol] != "" {
		response.Header = http.Header{"Content-Type": {"text/event-stream"}}
	}
	if _, err := carry(context.Background(), response, planned); err != nil {
		failure, ok := errors.AsType[*apierror.Error](err)
		if !ok {
			panic(err)
		}
		answer.Fail(failure)
	}
	return recorder
}
