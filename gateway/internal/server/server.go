// Package server is the request pipeline, the one path that every API takes:
// authenticate, route, plan, sign and send, relay.
package server

import (
	"log/slog"
	"sync"
	"sync/atomic"

	"go.opentelemetry.io/otel/trace"

	"github.com/outcrop-dev/outcrop/gateway/internal/admission"
	"github.com/outcrop-dev/outcrop/gateway/internal/learn"
	"github.com/outcrop-dev/outcrop/gateway/internal/telemetry"
	"github.com/outcrop-dev/outcrop/gateway/internal/upstream"
)

// Server answers callers. Its Admin handler answers the kubelet, the operator and Prometheus.
type Server struct {
	log       *slog.Logger
	telemetry *telemetry.Telemetry
	lessons   learn.Store
	memory    admission.Memory
	clients   admission.Clients

	// loading admits one policy at a time to the pool.
	loading sync.Mutex
	pool    *upstream.Pool

	live      atomic.Pointer[live]
	rejection atomic.Pointer[string]
	draining  atomic.Bool
	wasReady  atomic.Bool
}

// New makes a server that is not ready until its first policy loads.
func New(log *slog.Logger, secretsDir string, requestMemory int64, traces trace.TracerProvider) *Server {
	s := &Server{log: log, telemetry: telemetry.New(log, traces), pool: upstream.NewPool(secretsDir)}
	s.memory.Limit = requestMemory
	s.telemetry.WatchMemory(&s.memory)
	s.telemetry.WatchLessons(s.openLessons)
	return s
}

// DialWith replaces the way in which connections to Bedrock are made.
func (s *Server) DialWith(dial upstream.Dial) { s.pool.DialWith(dial) }

// Drain fails readiness, and has callers reconnect. Requests are still served.
func (s *Server) Drain() { s.draining.Store(true) }

// Close lets go of the connections to Bedrock.
func (s *Server) Close() { s.pool.Close() }
