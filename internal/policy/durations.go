package policy

import (
	"cmp"
	"time"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
)

// DurationOf reads a time that has passed its schema. An absent one is zero.
func DurationOf(text v1alpha1.Duration) time.Duration {
	if text == "" {
		return 0
	}
	duration, _ := time.ParseDuration(string(text)) // the schema allows nothing that fails
	return duration
}

// IdleTimeout is how long a stream's upstream may be silent.
func (s *Snapshot) IdleTimeout() time.Duration {
	return cmp.Or(DurationOf(s.StreamIdleTimeout), 10*time.Minute)
}

// UnaryLimit is how long a call that is not streamed may take.
func (s *Snapshot) UnaryLimit() time.Duration {
	return cmp.Or(DurationOf(s.UnaryTimeout), 30*time.Minute)
}

// FirstContentTimeout is zero if the route has none.
func (r *Route) FirstContentTimeout() time.Duration { return DurationOf(r.Spec.FirstContentTimeout) }
