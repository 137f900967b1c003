package plan

import (
	"slices"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/learn"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

const learnedCause = "a rejection by Bedrock"

// buildInformed is build, with what has been learned of the model.
func (p *Planner) buildInformed(to *policy.Destination, changes hub.Changes) (*Plan, error) {
	if p.Lessons == nil {
		return build(p.Call, to, changes)
	}
	taught := p.Lessons.Teach(to)
	planned, err := build(p.Call, to, changes)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(planned.Changes, func(change hub.Change) bool { return change.Cause == to.Model.Source }) {
		for _, kind := range taught {
			planned.Changes.Add(hub.RuleLearned, string(kind), learnedCause)
		}
	}
	// Only a finished plan says which betas would be sent.
	if refused := p.Lessons.RefusedBetas(to, planned.Betas); len(refused) > 0 {
		return p.replan(planned, refused...)
	}
	return planned, nil
}

// replan plans afresh for the same destination. The first lesson is the reason that it discloses.
func (p *Planner) replan(previous *Plan, lessons ...*learn.Lesson) (*Plan, error) {
	to := *previous.To
	for _, lesson := range lessons {
		lesson.Teach(&to)
	}
	kept := slices.DeleteFunc(slices.Clone(previous.Changes), func(change hub.Change) bool {
		return change.Rule != hub.RuleProtocol && change.Rule != hub.RuleLearned
	})
	planned, err := build(p.Call, &to, kept)
	if err == nil {
		planned.Changes.Add(hub.RuleLearned, string(lessons[0].Kind), learnedCause)
	}
	return planned, err
}

// Retry plans the second try of a rejected request. It returns no plan if the lesson alone changes nothing, since the
// request then never held what was refused. An error is a strict route's refusal of the adaptation.
func (p *Planner) Retry(rejected *Plan, lesson *learn.Lesson) (*Plan, error) {
	stated, err := p.replan(rejected, lesson)
	if err != nil || stated.Body.Equal(rejected.Body) {
		return nil, err
	}
	// Also apply the facts that usually come with this one. They are only guesses, so if a strict route refuses the
	// changes that they cause, go without them.
	if guessed, err := p.replan(rejected, append([]*learn.Lesson{lesson}, lesson.Implied(rejected.To)...)...); err == nil {
		return guessed, nil
	}
	return stated, nil
}
