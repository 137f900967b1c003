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
	server  *Server
	request *http.Request
	route   ingress.Route
	policy  *live
	key     *policy.Key
	secret  string
	relay   relay.Relay
	record  *telemetry.Record
	// planner is nil again once the caller has had a byte of a stream.
	planner *plan.Planner
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	route, err := ingress.Match(r)
	x := &exchange{
		server: s, request: r, route: route, policy: s.live.Load(), record: s.telemetry.Begin(),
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
	if x.key, x.secret, err = authenticate(x.policy.Table, x.request.Header); x.key != nil {
		x.record.Client = x.key.Name
	}
	switch {
	case x.route.Operation == ingress.ListProfiles:
		return x.listProfiles(err == nil)
	case err != nil:
		return err
	case x.route.Operation == ingress.ListModels:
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
	call.Secret = x.secret
	x.record.Model, x.record.Stream = call.Model, call.Stream
	route, err := x.findRoute(call.Model)
	if err != nil {
		return err
	}
	x.planner = &plan.Planner{Table: x.policy.Table, Route: route, Call: call, Lessons: &x.server.lessons}
	planned, err := x.planner.First()
	if err != nil {
		return err
	}
	return x.attemptAndLearn(planned)
}

func (x *exchange) attempt(p *plan.Plan) error {
	x.disclose(p)
	ctx := x.request.Context()
	response, err := x.policy.backends.Get(ctx, p.To.Target.Backend).Send(ctx, p)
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
	case x.route.Operation == ingress.Count:
		return x.relay.Count(ctx, response, p)
	case response.StatusCode != http.StatusOK:
		return upstream.ReadError(response)
	case x.record.Stream:
		response.Body = releasing{response.Body, x}
		return x.relay.Stream(ctx, response, p)
	}
	return x.relay.Unary(ctx, response, p)
}

// disclose tells the caller and the log where a request goes, and what was changed.
func (x *exchange) disclose(p *plan.Plan) {
	r, header := x.record, x.relay.Caller.Header()
	r.Target, r.UpstreamModel, r.Protocol, r.Changes = p.To.TargetName(), p.To.ModelID(), string(p.To.Protocol), p.Changes
	header["X-Outcrop-Target"], header["X-Outcrop-Protocol"] = []string{r.Target}, []string{r.Protocol}
	if delete(header, "X-Outcrop-Changes"); len(p.Changes) > 0 {
		header["X-Outcrop-Changes"] = []string{p.Changes.String()}
	}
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
	route, err := plan.FindRoute(x.policy.Table, x.key, model)
	if route != nil {
		x.record.Route = route.Name
		x.relay.Caller.Header()["X-Outcrop-Route"] = []string{route.Name}
	}
	return route, err
}
