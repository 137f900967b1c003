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
