package server

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/ingress"
	"github.com/outcrop-dev/outcrop/gateway/internal/plan"
	"github.com/outcrop-dev/outcrop/gateway/internal/telemetry"
)

// traceAttempt starts the span of a plan that has been disclosed.
func (x *exchange) traceAttempt(p *plan.Plan) *telemetry.Attempt {
	operation := "chat"
	switch {
	case x.route.Operation == ingress.Count:
		operation = "count_tokens"
	case p.Dialect == nil:
		operation = "invoke_model" // the body is in the model's own format, and could be for anything
	}
	span := x.server.telemetry.BeginAttempt(x.request.Context(), x.record, operation)
	if p.Dialect != nil {
		p.Dialect = span.Watch(p.Dialect)
	}
	return span
}
