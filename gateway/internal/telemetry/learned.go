package telemetry

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/outcrop-dev/outcrop/gateway/internal/learn"
)

// WatchLessons counts lessons at each scrape, since they expire unseen. Callers choose model names, so no label has one.
func (m *metrics) WatchLessons(open func() []*learn.Lesson) {
	m.registry.MustRegister(prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		counts := map[learn.Kind]float64{}
		for _, lesson := range open() {
			counts[lesson.Kind]++
		}
		for _, kind := range learn.Kinds {
			out <- prometheus.MustNewConstMetric(learnedFacts, prometheus.GaugeValue, counts[kind], string(kind))
		}
	}))
}

var learnedFacts = prometheus.NewDesc("outcrop_learned_facts",
	"Facts learned from Bedrock's rejections that the policy does not state.", []string{"fact"}, nil)

// WatchUnmended reads the counts of refusals at each scrape, so that a series goes when its count does.
func (m *metrics) WatchUnmended(unmended *learn.Unmended) {
	m.registry.MustRegister(prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		for _, refusal := range unmended.Report() {
			out <- prometheus.MustNewConstMetric(unmendedRefusals, prometheus.CounterValue, float64(refusal.Count), refusal.Model, refusal.Shape)
		}
	}))
}

var unmendedRefusals = prometheus.NewDesc("outcrop_unmended_refusals_total",
	"Bedrock's refusals that nothing could mend, by model and by their wording without the caller's text.", []string{"model", "shape"}, nil)
