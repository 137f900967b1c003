package server

import (
	"crypto/rand"
	"net/http"

	"github.com/outcrop-dev/outcrop/gateway/internal/admission"
	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/ingress"
	"github.com/outcrop-dev/outcrop/gateway/internal/plan"
	"github.com/outcrop-dev/outcrop/gateway/internal/relay"
	"github.com/outcrop-dev/outcrop/gateway/internal/telemetry"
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
	upload  *admission.Upload
	claim   admission.Claim

	planner      *plan.Planner
	attemptsLeft int
	// attemptID is Bedrock's id for the current attempt, and is empty until it answers.
	attemptID string
	// report is for the breaker of the current attempt's target, and releasePayload lets go of its body.
	report         func(error)
	releasePayload func()
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.draining.Load() {
		// The caller then reconnects, to a pod that is staying. Closing between two requests would race with the second.
		w.Header().Set("Connection", "close") // a GOAWAY in HTTP/2
	}
	route, err := ingress.Match(r)
	x := &exchange{
		server: s, request: r, route: route, policy: s.live.Load(), record: s.telemetry.Begin(r, route.API),
		relay:  relay.Relay{Caller: w, Envelope: route.Envelope, RequestID: "outcrop_" + rand.Text()},
		upload: admission.NewUpload(w, r), claim: admission.Claim{Memory: &s.memory},
	}
	defer func() {
		x.claim.Shrink(0)
		x.record.Status, x.record.RequestID = x.relay.Status, x.relay.RequestID
		// A ping sends the headers, which may be before Bedrock has answered.
		if told := w.Header().Get(route.Envelope.RequestIDHeader()); told != "" && told != x.relay.RequestID {
			x.record.RequestID, x.record.UpstreamRequestID = told, x.attemptID
		}
		x.record.Usage, x.record.FirstContent = x.relay.Usage, x.relay.FirstContent
		s.telemetry.End(r.Context(), x.record)
	}()
	if err == nil {
		err = x.serve()
	}
	if err != nil {
		x.record.Failure = apierror.From(err)
		x.relay.Fail(x.record.Failure)
	}
}

func (x *exchange) serve() (err error) {
	if x.route.Operation == ingress.Hello {
		return x.relay.JSON([]byte("{}"))
	}
	if x.policy == nil {
		return apierror.Errorf(http.StatusServiceUnavailable, "The gateway has not loaded a policy yet.")
	}
	x.record.Snapshot = x.policy.ID
	if x.key, x.secret, err = ingress.Authenticate(x.policy.Table, x.request.Header); x.key != nil {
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
	if x.key != nil && x.route.Operation == ingress.Infer {
		if err := x.server.clients.Enter(x.key); err != nil {
			x.upload.Discard()
			return err
		}
		defer x.server.clients.Leave(x.key)
	}
	body, err := x.upload.ReadAll(&x.claim)
	if err != nil {
		return err
	}
	call, err := x.route.Call(x.request.Header, body)
	if err != nil {
		return err
	}
	call.Client, call.Secret = x.record.Client, x.secret
	x.record.Model, x.record.Stream = call.Model, call.Stream
	route, err := x.findRoute(call.Model)
	if err != nil {
		return err
	}
	x.planner = &plan.Planner{Table: x.policy.Table, Route: route, Call: call, Lessons: &x.server.lessons}
	return x.tryTargets()
}

func (x *exchange) findRoute(model string) (*policy.Route, error) {
	route, err := plan.FindRoute(x.policy.Table, x.key, model)
	if route != nil {
		x.record.Route = route.Name
		x.relay.Caller.Header()["X-Outcrop-Route"] = []string{route.Name}
	}
	return route, err
}
