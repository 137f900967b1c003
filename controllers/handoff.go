package controllers

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// perGateway holds a value for each gateway.
type perGateway[V any] struct{ values sync.Map }

// get returns the zero value for an unknown gateway.
func (p *perGateway[V]) get(gateway types.NamespacedName) V {
	stored, _ := p.values.Load(gateway)
	value, _ := stored.(V)
	return value
}

func (p *perGateway[V]) set(gateway types.NamespacedName, value V) { p.values.Store(gateway, value) }

func (p *perGateway[V]) forget(gateway types.NamespacedName) { p.values.Delete(gateway) }

// handoff joins two stages: one leaves its latest result, which is read-only from then on, and wakes the other with
// requests of type R. A stage that falls behind skips to the latest result.
type handoff[V any, R comparable] struct {
	perGateway[V]
	requests chan event.TypedGenericEvent[R]
}

func newHandoff[V any, R comparable]() *handoff[V, R] {
	return &handoff[V, R]{requests: make(chan event.TypedGenericEvent[R])}
}

// wake waits only for the request to be queued, not for it to be handled.
func (h *handoff[V, R]) wake(ctx context.Context, request R) {
	select {
	case h.requests <- event.TypedGenericEvent[R]{Object: request}:
	case <-ctx.Done():
	}
}

func (h *handoff[V, R]) source() source.TypedSource[R] {
	return source.TypedChannel(h.requests, handler.TypedEnqueueRequestsFromMapFunc(
		func(_ context.Context, request R) []R { return []R{request} }))
}

// stageOptions cap the wait between retries, whose default grows to a quarter of an hour.
func stageOptions[R comparable](workers int) controller.TypedOptions[R] {
	return controller.TypedOptions[R]{
		MaxConcurrentReconciles: workers,
		RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[R](20*time.Millisecond, 10*time.Second),
		ReconciliationTimeout:   time.Minute,
	}
}
