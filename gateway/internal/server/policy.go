package server

import (
	"context"

	"github.com/outcrop-dev/outcrop/gateway/internal/upstream"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

// live is a loaded policy. A request reads the pointer once, so it never sees two.
type live struct {
	*policy.Table
	backends upstream.Backends
}

// Load builds a policy completely, then swaps it in. After an error the previous one keeps serving.
func (s *Server) Load(ctx context.Context, snapshot []byte) error {
	s.loading.Lock()
	defer s.loading.Unlock()
	next, err := s.build(ctx, snapshot)
	if err != nil {
		s.Reject(err)
		return err
	}
	s.telemetry.Follow(next.Snapshot)
	previous := s.live.Swap(next)
	if overrides := upstream.Overrides(); previous == nil && len(overrides) > 0 {
		s.log.Warn("the environment replaces every backend's endpoints", "variables", overrides)
	}
	if s.rejection.Swap(nil) != nil || previous == nil || previous.ID != next.ID {
		s.telemetry.PolicyLoaded(next.ID)
		s.log.Info("policy loaded", "snapshot", next.ID, "routes", len(next.Routes), "keys", len(next.Keys))
		if err := next.backends.CheckSecrets(ctx); err != nil {
			s.log.Error("a backend has no credentials", "error", err)
		}
	}
	return nil
}

func (s *Server) build(ctx context.Context, packed []byte) (*live, error) {
	table, err := policy.Open(packed)
	if err != nil {
		return nil, err
	}
	backends, err := s.pool.Backends(ctx, table.Backends)
	return &live{table, backends}, err
}

// Reject makes it visible that the newest policy is not the one being served.
func (s *Server) Reject(err error) {
	reason := err.Error()
	s.telemetry.PolicyRejected()
	if previous := s.rejection.Swap(&reason); previous == nil || *previous != reason {
		s.log.Error("policy not loaded; the last good one stays", "error", reason)
	}
}
