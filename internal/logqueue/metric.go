package logqueue

import "github.com/prometheus/client_golang/prometheus"

// Metric shows the count of dropped lines.
func (q *Queue) Metric() prometheus.Collector {
	return prometheus.NewCounterFunc(prometheus.CounterOpts{
		Name: "outcrop_log_lines_dropped_total", Help: "Log lines lost because the log was not read, or could not be written.",
	}, func() float64 { return float64(q.Dropped()) })
}
