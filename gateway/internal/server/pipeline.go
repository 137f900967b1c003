package server

import (
	"crypto/rand"
	"errors"
	"io"
	"net/http"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/ingress"
	"github.com/outcrop-dev/outcrop/gateway/internal/plan"
	"github.com/outcrop-dev/outcrop/gateway/internal/relay"
	"github.com/outcrop-dev/outcrop/gateway/internal/telemetry"
	"github.com/outcrop-dev/outcrop/gateway/internal/upstream"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

// exchange is one request on its way through the pipeline.
type exchange struct {
	request *http.Request
	route   ingress.Route
	policy  *live
	key     *policy.Key
	relay   relay.Relay
	record  *telemetry.Record
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	route, err := ingress.Match(r)
	x := &exchange{
		request: r, route: route, policy: s.live.Load(), record: s.telemetry.Begin(),
		relay: relay.Relay{Caller: w, Envelope: route.Envelope, RequestID: "outcrop_" + rand.Text()},
	}
	defer func() {
		x.record.API, x.record.Status, x.record.RequestID = route.API, x.relay.Status, x.relay.RequestID
		x.record.Usage, x.record.FirstContent = x.relay.Usage, x.relay.FirstContent
		s.telemetry.End(r.Context(), x.record)
	}()
	if err == nil {
		err = x.serve()
	}
	if err != nil {
		x.record.Failure = hub.AsError(err)
		x.relay.Fail(x.record.Failure)
	}
}

func (x *exchange) serve() (err error) {
	if x.route.Operation == ingress.Hello {
		return x.relay.JSON([]byte("{}"))
	}
	if x.policy == nil {
		return hub.Errorf(http.StatusServiceUnavailable, "The gateway has not loaded a policy yet.")
	}
	x.record.Snapshot = x.policy.ID
	if x.key, err = authenticate(x.policy.Table, x.request.Header); err != nil {
		return err
	}
	if x.key != nil {
		x.record.Client = x.key.Name
	}
	if x.route.Operation == ingress.ListModels {
		return x.listModels()
	}
	return x.infer()
}

func (x *exchange) infer() error {
	body, err := x.readBody()
	if err != nil {
		return err
	}
	call, err := x.route.Call(x.request.Header, body)
	if err != nil {
		return err
	}
	x.record.Model, x.record.Stream = call.Model, call.Stream
	route, err := x.findRoute(call.Model)
	if err != nil {
		return err
	}
	to, err := x.policy.Resolve(route, &route.Spec.Targets[0], call.Model)
	if err != nil {
		return hub.Errorf(http.StatusNotFound, "model: %v", err)
	}
	x.record.Target, x.record.UpstreamModel = to.TargetName(), to.ModelID()
	planned, err := plan.Build(call, to)
	if err != nil {
		return err
	}
	if x.record.Changes = planned.Changes; len(planned.Changes) > 0 {
		x.relay.Caller.Header().Set("X-Outcrop-Changes", planned.Changes.String())
	}

	ctx := x.request.Context()
	response, err := x.policy.backends.Get(ctx, to.Target.Backend).Send(ctx, planned)
	if err != nil {
		if ctx.Err() != nil {
			return relay.Interrupted(ctx)
		}
		return err
	}
	defer response.Body.Close()
	if id := upstream.RequestID(response); id != "" {
		x.relay.RequestID = id
	}
	switch {
	case response.StatusCode != http.StatusOK:
		return upstream.ReadError(response)
	case call.Stream:
		return x.relay.Stream(ctx, response, call.Dialect)
	}
	return x.relay.Unary(ctx, response, call.Dialect)
}

func (x *exchange) readBody() (body []byte, err error) {
	switch size := x.request.ContentLength; {
	case size > ingress.MaxBody:
		return nil, ingress.ErrTooLarge
	case size >= 0:
		body = make([]byte, size)
		_, err = io.ReadFull(x.request.Body, body)
	default:
		body, err = io.ReadAll(http.MaxBytesReader(x.relay.Caller, x.request.Body, ingress.MaxBody))
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, ingress.ErrTooLarge
	} else if err != nil {
		return nil, hub.Invalid("The request body ended early.").Because(err)
	}
	return body, nil
}

func (x *exchange) findRoute(model string) (*policy.Route, error) {
	route := x.policy.Route(model)
	switch {
	case route == nil:
		return nil, hub.Errorf(http.StatusNotFound, "model: no ModelRoute serves %q. GET /v1/models lists the names that you can use.", model)
	case !x.key.Allows(model):
		return nil, hub.Errorf(http.StatusForbidden, "model: this client key may not use %q.", model)
	}
	x.record.Route = route.Name
	if route.Problem != "" {
		return nil, hub.Invalid("model: ModelRoute %s, which has the name %q, is not accepted: %s", route.Name, model, route.Problem)
	}
	return route, nil
}
