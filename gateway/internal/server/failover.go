package server

import (
	"cmp"
	"context"
	"net/http"

	"github.com/outcrop-dev/outcrop/gateway/internal/admission"
	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/ingress"
	"github.com/outcrop-dev/outcrop/gateway/internal/meter"
	"github.com/outcrop-dev/outcrop/gateway/internal/plan"
	"github.com/outcrop-dev/outcrop/gateway/internal/relay"
	"github.com/outcrop-dev/outcrop/gateway/internal/telemetry"
	"github.com/outcrop-dev/outcrop/gateway/internal/upstream"
)

// defaultMaxAttempts keeps the gateway's tries from multiplying with the clients' own. No target is tried twice.
const defaultMaxAttempts = 4

// tryTargets goes from target to target until one answers, or fails in a way that the next would too.
func (x *exchange) tryTargets() error {
	ctx, planner := x.request.Context(), x.planner
	x.attemptsLeft = int(cmp.Or(planner.Route.Spec.MaxAttempts, defaultMaxAttempts))
	defer x.settle(context.Canceled) // after a panic, a breaker would wait for its trial for ever
	var retryable bool
	ownID := x.relay.RequestID
	planned, err := planner.Next(x.admit)
	for err == nil {
		x.attemptsLeft--
		err = x.attemptAndLearn(planned)
		if x.settle(err); err == nil {
			return nil
		}
		failure := apierror.From(err)
		if retryable && failure.Final && failure.Transient() {
			// This target's credentials will not mend, but a retry would start at one that may.
			advised := *failure
			advised.Final, failure = false, &advised
		}
		retryable = retryable || !failure.Final
		if !x.replaceable() || !failure.Transient() || ctx.Err() != nil {
			return failure
		}
		if planned, err = planner.Next(x.admit); err != nil {
			return failure
		}
		x.record.Failovers = append(x.record.Failovers, telemetry.Failover{Target: x.record.Target, RequestID: x.attemptID, Failure: failure})
		x.relay.RequestID, x.relay.Usage = ownID, meter.Usage{}
	}
	return err
}

func (x *exchange) replaceable() bool {
	return !x.relay.Committed && x.attemptsLeft > 0 && x.planner.More()
}

// admit asks the target's breaker.
func (x *exchange) admit(p *plan.Plan) (admitted bool) {
	x.report, admitted = x.backend(p).Admit(p, x.planner.Call.Count)
	return admitted
}

// settle tells the target's breaker how the attempt went, if it is waiting to hear.
func (x *exchange) settle(err error) {
	if x.report != nil {
		x.report(err)
		x.report = nil
	}
}

func (x *exchange) backend(p *plan.Plan) *upstream.Backend {
	return x.policy.backends.Get(x.request.Context(), p.To.Target.Backend)
}

// attempt sends a plan once, and relays the answer.
func (x *exchange) attempt(p *plan.Plan) (err error) {
	x.disclose(p)
	x.attemptID, x.relay.Usage = "", meter.Usage{}
	if x.record.Traced() {
		span := x.traceAttempt(p)
		defer func() { span.End(x.attemptID, x.relay.Usage, err) }()
	}
	ctx := x.request.Context()
	var stream *relay.Stream
	if x.record.Stream {
		ctx, stream = x.relay.Open(ctx, p, relay.Terms{
			Idle: x.policy.IdleTimeout(), Replaceable: x.replaceable(), FirstContent: p.To.Route.FirstContentTimeout(),
			Confirm: x.planner.Capable, Committing: x.commit,
		})
		defer stream.Close()
	}
	response, err := x.send(ctx, p)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch {
	case x.route.Operation == ingress.Count:
		return x.relay.Count(ctx, response, p)
	case response.StatusCode != http.StatusOK:
		return upstream.ReadError(response, p)
	case stream != nil:
		return stream.Copy(ctx, response)
	}
	return x.relay.Unary(ctx, response, p)
}

func (x *exchange) send(ctx context.Context, p *plan.Plan) (*http.Response, error) {
	response, release, err := x.backend(p).Send(ctx, p)
	x.releasePayload = func() { p.Body = nil; release() }
	switch {
	case err == nil:
		x.attemptID = upstream.RequestID(response)
		x.relay.Answered(x.attemptID)
	case ctx.Err() != nil:
		err = relay.Interrupted(ctx)
	}
	return response, err
}

// commit lets go of the request once no retry can use it, since a stream may last for minutes.
func (x *exchange) commit() {
	x.settle(nil)
	x.releasePayload()
	x.planner.Release()
	x.claim.Shrink(admission.OpenCost)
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
