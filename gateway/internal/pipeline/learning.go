package pipeline

import (
	"context"
	"errors"
	"net/http"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/learn"
	"github.com/outcrop-dev/outcrop/gateway/internal/plan"
)

// attemptAndLearn is attempt, and once more if Bedrock's rejection says how to adapt the request.
func (x *exchange) attemptAndLearn(ctx context.Context, t *target) error {
	first := t.plan
	rejected := x.attempt(ctx, t, first)
	lesson := x.lessonIn(first, rejected)
	if lesson == nil {
		return rejected
	}
	second, err := x.planner.Retry(first, lesson)
	if err != nil {
		return err
	} else if second == nil {
		return rejected
	}
	firstID := x.relay.RequestID
	err = x.attempt(ctx, t, second)
	if err == nil {
		if x.lessons.Remember(lesson, x.record.Model) {
			x.pipeline.Log.Info("learned from a rejection", "model", lesson.Model, "fact", lesson.Kind, "route", x.record.Route, "request_id", firstID)
		}
		return nil
	}
	// A complaint about something that the adaptation put in would only puzzle the caller.
	if complaint := x.lessonIn(second, err); complaint != nil {
		if held, refusal := x.planner.Retry(first, complaint); held == nil && refusal == nil {
			x.disclose(first)
			x.relay.RequestID = firstID
			return rejected
		}
	}
	return err
}

// lessonIn reads a failure that the caller has seen nothing of.
func (x *exchange) lessonIn(p *plan.Plan, err error) *learn.Lesson {
	failure, failed := errors.AsType[*apierror.Error](err)
	if !failed || failure.Status != http.StatusBadRequest || x.relay.Committed || x.call.Count {
		return nil
	}
	return learn.Propose(p.To, p.Betas, failure.Message)
}
