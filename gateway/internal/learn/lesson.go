// Package learn turns Bedrock's rejections into facts about a model, and remembers them for a while. The ordinary
// rules do the adapting.
package learn

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
	"github.com/outcrop-dev/outcrop/internal/rejection"
)

const effortBeta = "effort-2025-11-24"

// Lesson is one fact about one model.
type Lesson struct {
	Kind Kind
	// Model is the name that a ModelProfile would list, or else an ARN that hides its model.
	Model string
	// tenant is that of the route on which it was learned.
	tenant string
	facts  facts
	// betas were refused together, on protocol if that is set. Bedrock does not say which of them is at fault.
	betas    []string
	protocol v1alpha1.Protocol
	// doubtful is set if the rejection may be the fault of this request alone.
	doubtful bool

	// askedAs is the caller's name for the model, which leads back to its route.
	askedAs string
	expires time.Time
	// combined saves each request a merge.
	combined atomic.Pointer[combination]
}

type combination struct{ base, with *catalog.Model }

func modelOf(to *policy.Destination) string { return cmp.Or(to.ID.Name(), to.ID.ARN) }

func learns(to *policy.Destination) bool { return to.Thinking.Learn && !to.ThinkingExcepted }

// Propose reads the rejection of a request that went with the given betas. It returns nil if there is nothing to learn.
func Propose(to *policy.Destination, sentBetas []string, message string) *Lesson {
	var lessons []*Lesson
	if stated, found := rejection.Facts(message); found {
		lessons = split(modelOf(to), &stated)
	} else if suspects := unknownBetas(to, sentBetas); rejection.IsInvalidBeta(message) && len(suspects) > 0 {
		lessons = []*Lesson{refusedBetas(modelOf(to), to.Protocol, suspects)}
	}
	if len(lessons) == 0 || !lessons[0].fills(to) {
		return nil
	}
	lessons[0].tenant = to.Route.Tenant
	// A model that takes effort only with its beta says this to callers who left the beta out.
	lessons[0].doubtful = strings.Contains(message, "Extra inputs") && !slices.Contains(sentBetas, effortBeta)
	return lessons[0]
}

// unknownBetas are those of which nothing is known. For an ARN, the betas that every Claude model takes count as known.
func unknownBetas(to *policy.Destination, sent []string) (suspects []string) {
	anyClaude := catalog.Builtin().Lookup(catalog.ParseID("claude-"))
	for _, name := range sent {
		usual, _ := anyClaude.Beta(name)
		if _, known := to.Model.Beta(name); !known && usual.Support != v1alpha1.Accepted {
			suspects = append(suspects, strings.Clone(name)) // it outlives the request's body
		}
	}
	slices.Sort(suspects)
	return suspects
}

func refusedBetas(model string, protocol v1alpha1.Protocol, names []string) *Lesson {
	l := &Lesson{Kind: betas, Model: model, betas: names, protocol: protocol, facts: facts{Betas: map[string]v1alpha1.BetaFacts{}}}
	for _, name := range names {
		l.facts.Betas[name] = v1alpha1.BetaFacts{Support: v1alpha1.Refused}
	}
	return l
}

// split makes a lesson of each fact, other than betas.
func split(model string, all *facts) (lessons []*Lesson) {
	for _, kind := range Kinds {
		if one, known := kind.pick(all); known {
			lessons = append(lessons, &Lesson{Kind: kind, Model: model, facts: one})
		}
	}
	return lessons
}

// Implied are guesses that can spare the one retry a second rejection. They are never remembered.
func (l *Lesson) Implied(to *policy.Destination) []*Lesson {
	if !to.TakesClaudeFields() {
		return nil
	}
	likely := implied(&l.facts)
	return split(l.Model, &likely)
}

// fills reports whether the lesson says something that the policy leaves open.
func (l *Lesson) fills(to *policy.Destination) bool {
	if _, known := l.Kind.pick(&to.Model.ModelFacts); known || !learns(to) || l.Kind == budget && to.AdaptiveBy != "" {
		return false
	}
	return !slices.ContainsFunc(l.betas, func(name string) bool {
		_, known := to.Model.Beta(name)
		return known
	})
}

// Teach adds the lesson to what a destination knows of its model, unless the fact is known already.
func (l *Lesson) Teach(to *policy.Destination) bool {
	if !l.fills(to) {
		return false
	}
	cached := l.combined.Load()
	if cached == nil || cached.base != to.Model {
		cached = &combination{to.Model, to.Model.With(&l.facts, "learned "+string(l.Kind))}
		l.combined.Store(cached)
	}
	to.Assume(cached.with)
	return true
}
