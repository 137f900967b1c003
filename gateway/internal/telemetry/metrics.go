package telemetry

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

type metrics struct {
	registry                  *prometheus.Registry
	requests, errors, changes *prometheus.CounterVec
	duration                  *prometheus.HistogramVec
	open, policyStale         prometheus.Gauge
	policy                    *prometheus.GaugeVec
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return &metrics{
		registry: registry,
		requests: counter("outcrop_requests_total", "Requests, by the status that the caller got.", "api", "route", "target", "client", "code"),
		errors:   counter("outcrop_errors_total", "Failed requests, streams that broke after a 200 included.", "route", "target", "client", "type"),
		changes:  counter("outcrop_changes_total", "Changes made to requests.", "route", "rule"),
		duration: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "outcrop_request_duration_seconds", Help: "Time from a request's arrival to the end of its reply.",
			Buckets: []float64{.01, .1, .5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600},
		}, []string{"route", "target"}),
		open: factory.NewGauge(prometheus.GaugeOpts{Name: "outcrop_open_requests", Help: "Requests being served."}),
		policy: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: "outcrop_policy_info", Help: "The policy snapshot being served.",
		}, []string{"snapshot"}),
		policyStale: factory.NewGauge(prometheus.GaugeOpts{
			Name: "outcrop_policy_stale", Help: "1 while the newest policy failed to load and an older one is served.",
		}),
	}
}

// Handler serves the metrics.
func (m *metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// PolicyLoaded records the snapshot now served.
func (m *metrics) PolicyLoaded(snapshot string) {
	m.policy.Reset()
	m.policy.WithLabelValues(snapshot).Set(1)
	m.policyStale.Set(0)
}

// PolicyRejected records that the newest policy is not the one served.
func (m *metrics) PolicyRejected() { m.policyStale.Set(1) }

func (m *metrics) count(r *Record, elapsed time.Duration) {
	m.requests.WithLabelValues(r.API, r.Route, r.Target, r.Client, strconv.Itoa(r.Status)).Inc()
	m.duration.WithLabelValues(r.Route, r.Target).Observe(elapsed.Seconds())
	if r.Failure != nil {
		m.errors.WithLabelValues(r.Route, r.Target, r.Client, r.Failure.Class()).Inc()
	}
	for _, change := range r.Changes {
		m.changes.WithLabelValues(r.Route, string(change.Rule)).Inc()
	}
}
