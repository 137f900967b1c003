package probe

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
	"github.com/outcrop-dev/outcrop/internal/rejection"
)

const (
	question = `{"role":"user","content":"Reply with OK."}`
	prompt   = `"messages":[` + question + `]`
	plain    = prompt + `,"max_tokens":16`

	effortBeta = "effort-2025-11-24"
	accepted   = string(v1alpha1.Accepted)
	refused    = string(v1alpha1.Refused)
)

var (
	effortLevels = catalog.EffortScale[slices.Index(catalog.EffortScale, "low"):]
	outputLimit  = regexp.MustCompile(`^The maximum tokens you requested exceeds the model limit of ([1-9]\d{0,8})\b`)
)

// check settles one fact in at most so many requests. If it cannot, it returns no value and the answer that stopped it.
type check struct {
	fact
	requests int
	run      func(*session) (string, answer)
}

// checks run in this order, since turning thinking off depends on the effort levels.
var checks = []check{
	{budgetFact, 1, func(s *session) (string, answer) {
		a := s.send(invoke, prompt+`,"max_tokens":1025,"thinking":{"type":"enabled","budget_tokens":1024}`)
		return support(a, stated(a).Thinking.Budget == v1alpha1.Refused)
	}},
	{adaptiveFact, 1, func(s *session) (string, answer) {
		a := s.send(invoke, plain+`,"thinking":{"type":"adaptive"}`)
		return support(a, stated(a).Thinking.Adaptive == v1alpha1.Refused)
	}},
	{effortFact, len(effortLevels) + 1, checkEffort},
	{disabledFact, 2, checkDisabled},
	{samplingFact, 2, checkSampling},
	{systemFact, 1, func(s *session) (string, answer) {
		a := s.send(invoke, `"max_tokens":16,"messages":[`+question+`,{"role":"system","content":"Be brief."}]`)
		return support(a, strings.Contains(a.rejection(), `Unexpected role "system"`))
	}},
	{outputFact, 1, func(s *session) (string, answer) {
		a := s.send(invoke, prompt+`,"max_tokens":1000000`)
		if match := outputLimit.FindStringSubmatch(a.rejection()); match != nil {
			return match[1], a
		}
		return "", a
	}},
	{converseFact, 1, func(s *session) (string, answer) {
		a := s.send(converse, `"messages":[{"role":"user","content":[{"text":"Reply with OK."}]}],"inferenceConfig":{"maxTokens":16}`)
		return support(a, strings.HasPrefix(a.rejection(), "This action doesn't support the model"))
	}},
	{counterFact, 1, func(s *session) (string, answer) {
		a := s.send(count, plain)
		return support(a, a.status == http.StatusNotImplemented && strings.Contains(a.message, "support counting tokens"))
	}},
	checkBeta("compact-2026-09-04"),
	checkBeta("mid-conversation-tool-changes-2026-07-01"),
	checkBeta("per-turn-control-2026-07-01"),
	checkBeta("thinking-token-count-2026-05-13"),
}

func support(a answer, isRefusal bool) (string, answer) {
	switch {
	case a.ok():
		return accepted, a
	case isRefusal:
		return refused, a
	}
	return "", a
}

func stated(a answer) v1alpha1.ModelFacts {
	facts, _ := rejection.Facts(a.rejection())
	return facts
}

func checkBeta(name string) check {
	return check{betaFact(name), 1, func(s *session) (string, answer) {
		a := s.send(invoke, plain+`,"anthropic_beta":["`+name+`"]`)
		return support(a, rejection.IsInvalidBeta(a.rejection()))
	}}
}

func (s *session) withEffort(level string) string {
	fields := plain + `,"output_config":{"effort":"` + level + `"}`
	if s.effortNeedsBeta {
		fields += `,"anthropic_beta":["` + effortBeta + `"]`
	}
	return fields
}

func checkEffort(s *session) (string, answer) {
	var a answer
	for i, level := range effortLevels {
		a = s.send(invoke, s.withEffort(level))
		if i == 0 && takesNoEffort(a) {
			s.effortNeedsBeta = true
			if a = s.send(invoke, s.withEffort(level)); takesNoEffort(a) || rejection.IsInvalidBeta(a.rejection()) {
				s.effortNeedsBeta = false
				return listOf(nil), a
			}
		}
		if a.ok() {
			s.efforts = append(s.efforts, level)
		} else if len(stated(a).EffortLevels) == 0 {
			s.effortsUnknown = true
			return "", a
		}
	}
	if s.effortNeedsBeta {
		s.note(effortBetaFact, accepted)
	}
	return listOf(s.efforts), a
}

func takesNoEffort(a answer) bool {
	levels := stated(a).EffortLevels
	return levels != nil && len(levels) == 0
}

func checkDisabled(s *session) (string, answer) {
	const off = `,"thinking":{"type":"disabled"}`
	a := s.send(invoke, plain+off)
	switch high := slices.IndexFunc(s.efforts, func(level string) bool { return catalog.EffortAbove(level, "high") }); {
	case !a.ok():
	case high >= 0:
		a = s.send(invoke, s.withEffort(s.efforts[high])+off)
	case s.effortsUnknown:
		return "", answer{message: "it depends on the effort levels"}
	}
	if a.ok() {
		return accepted, a
	}
	return stated(a).Thinking.Disabled, a
}

func checkSampling(s *session) (string, answer) {
	a := s.send(invoke, plain+`,"temperature":0.5`)
	if !a.ok() {
		return stated(a).Sampling, a
	}
	switch a = s.send(invoke, plain+`,"temperature":0.5,"top_p":0.9`); {
	case a.ok():
		return "Any", a
	case strings.HasPrefix(a.rejection(), "`temperature` and `top_p` cannot both be specified"):
		return "NotBoth", a
	}
	return "", a
}
