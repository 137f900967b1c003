package pipeline

import (
	"cmp"
	"context"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/plan"
	"github.com/outcrop-dev/outcrop/gateway/internal/upstream"
)

// defaultMaxAttempts keeps the gateway's tries from multiplying with the clients' own. No target is tried twice.
const defaultMaxAttempts = 4

// target is where a request is about to go.
type target struct {
	// plan is that of the first attempt. Learning from a refusal may add others.
	plan    *plan.Plan
	backend *upstream.Backend
	// tellBreaker is nil if the target's breaker is not waiting for a result.
	tellBreaker func(error)
}

// report gives the target's breaker its result. Only the first one counts.
func (t *target) report(err error) {
	if t.tellBreaker != nil {
		t.tellBreaker(err)
		t.tellBreaker = nil
	}
}

// tryTargets goes from target to target until one answers, or fails in a way that the next would too.
func (x *exchange) tryTargets() error {
	x.targetsLeft = int(cmp.Or(x.matched.Spec.MaxAttempts, defaultMaxAttempts))
	current, err := x.nextTarget()
	if err != nil {
		return err
	}
	var sawRetryable bool
	for {
		x.targetsLeft--
		err := x.tryTarget(current)
		if err == nil {
			return nil
		}
		failure := apierror.From(err)
		if sawRetryable && failure.Final && failure.Transient() {
			// This target's credentials stay broken, but the caller's retry would start at a target that may recover.
			advised := *failure
			advised.Final = false
			failure = &advised
		}
		sawRetryable = sawRetryable || !failure.Final
		if !x.canFailOver() || !failure.Transient() || x.http.Context().Err() != nil {
			return failure
		}
		if current, err = x.nextTarget(); err != nil {
			return failure
		}
		x.record.LastAttempt().FailedOver = true
		x.relay.RequestID = x.id
	}
}

func (x *exchange) tryTarget(t *target) error {
	defer t.report(context.Canceled) // after a panic, a half-open breaker would wait for its result for ever
	err := x.attemptAndLearn(t)
	t.report(err)
	return err
}

func (x *exchange) canFailOver() bool {
	return !x.relay.Committed && x.targetsLeft > 0 && x.planner.More()
}

// nextTarget plans for the best target that is left, preferring those whose breaker is closed.
func (x *exchange) nextTarget() (*target, error) {
	next := &target{}
	planned, err := x.planner.Next(func(p *plan.Plan) (admitted bool) {
		next.tellBreaker, admitted = x.backendOf(p).Admit(p, x.call.Count)
		return admitted
	})
	if err != nil {
		return nil, err
	}
	next.plan, next.backend = planned, x.backendOf(planned)
	return next, nil
}

func (x *exchange) backendOf(p *plan.Plan) *upstream.Backend {
	return x.policy.Backends.Get(x.http.Context(), p.To.Target.Backend)
}
