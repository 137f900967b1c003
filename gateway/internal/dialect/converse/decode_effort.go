package converse

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// liftEffort gives the hub's form to the fields in which the other families take an effort on Converse. One that says
// more than an effort, or comes second, stays to be refused by name.
func liftEffort(r *hub.Request) {
	for _, name := range [...]string{"reasoning_effort", "reasoning", "reasoningConfig"} {
		effort, config := r.Body.Get(name), r.Body.Get("output_config")
		switch {
		case name == "reasoning" && effort.Len() == 1:
			effort = effort.Get("effort")
		case name == "reasoningConfig" && effort.Len() == 2 && effort.Type() == "enabled":
			effort = effort.Get("maxReasoningEffort")
		}
		if effort.Kind() == j.KindString && !config.Get("effort").Present() {
			r.Body = r.Body.Delete(name).Set("output_config", config.Set("effort", effort))
		}
	}
}
