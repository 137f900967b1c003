package server

import (
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/outcrop-dev/outcrop/internal/policy"
)

// Admin is the handler of the admin port.
func (s *Server) Admin() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", s.serveReadiness)
	mux.HandleFunc("GET /policy", s.serveReport)
	mux.Handle("GET /metrics", s.telemetry.Handler())
	return mux
}

func (s *Server) serveReadiness(w http.ResponseWriter, _ *http.Request) {
	switch {
	case s.draining.Load():
		http.Error(w, "shutting down", http.StatusServiceUnavailable)
	case s.live.Load() == nil:
		http.Error(w, "no policy has loaded", http.StatusServiceUnavailable)
	default:
		fmt.Fprintln(w, "ok")
	}
}

func (s *Server) serveReport(w http.ResponseWriter, r *http.Request) {
	var report policy.Report
	if current := s.live.Load(); current != nil {
		report.Snapshot = current.ID
		if r.URL.Query().Get("stamps") == "true" {
			report.Stamps = current.Stamps
		}
	}
	if reason := s.rejection.Load(); reason != nil {
		report.Error = *reason
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.MarshalWrite(w, report, jsontext.AllowInvalidUTF8(true)) // fails only if the reader has gone
}
