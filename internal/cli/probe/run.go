package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

// Report is what a probe found.
type Report struct {
	// Profiles are manifests, one for each base model that differs from the policy's facts.
	Profiles []string
	Requests int
	// Unreached counts the subjects whose baseline failed, and Inconclusive the facts that stayed open on the others.
	Unreached, Inconclusive int
}

// session is the probe of one subject.
type session struct {
	Subject
	send     func(operation, string) answer
	progress io.Writer
	findings []finding

	efforts                         []string
	effortNeedsBeta, effortsUnknown bool
}

type finding struct {
	fact
	value string
}

// Run sends the requests one at a time, and never repeats one. secretsDir is as in gateway.Options.
func (p *Plan) Run(ctx context.Context, secretsDir string, progress io.Writer) (report Report, err error) {
	c, err := openConduit(ctx, p, secretsDir)
	if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, c.close()) }()

	var models []string
	sessions := map[string][]*session{}
	for i, subject := range p.Subjects {
		fmt.Fprintf(progress, "[%d/%d] %s\n", i+1, len(p.Subjects), subject)
		s := &session{Subject: subject, progress: progress, send: func(op operation, fields string) answer {
			if ctx.Err() == nil {
				report.Requests++
			}
			return c.send(ctx, i, op, fields)
		}}
		if s.run(ctx, &report); ctx.Err() != nil {
			return report, fmt.Errorf("stopped at request %d; no profile is printed", report.Requests)
		}
		name := subject.ID.Name()
		if sessions[name] = append(sessions[name], s); len(sessions[name]) == 1 {
			models = append(models, name)
		}
	}
	namespace, name, _ := strings.Cut(p.table.Gateway, "/")
	for _, model := range models {
		if facts := differences(sessions[model], &report, progress); facts != nil {
			report.Profiles = append(report.Profiles, policy.ProfileYAML(types.NamespacedName{Namespace: namespace, Name: name}, model, *facts))
		}
	}
	return report, nil
}

func (s *session) run(ctx context.Context, report *Report) {
	if a := s.send(invoke, plain); !a.ok() {
		if report.Unreached++; ctx.Err() == nil {
			fmt.Fprintf(s.progress, "  inconclusive, since a plain request failed: %s\n", a)
		}
		return
	}
	for _, check := range checks {
		switch value, last := check.run(s); {
		case ctx.Err() != nil:
			return
		case value == "":
			report.Inconclusive++
			fmt.Fprintf(s.progress, "  %s: inconclusive: %s\n", check.name, last)
		default:
			s.note(check.fact, value)
		}
	}
}

func (s *session) note(f fact, value string) {
	var remark, doubt string
	if known := f.get(s.Model); known != value {
		remark = " (was " + cmp.Or(known, "unknown") + ")"
		if f.doubt != nil {
			doubt = f.doubt(s.Model, value)
		}
	}
	if doubt != "" {
		remark = " (stays " + cmp.Or(f.get(s.Model), "unknown") + ": " + doubt + ")"
	}
	fmt.Fprintf(s.progress, "  %s: %s%s\n", f.name, value, remark)
	if doubt != "" {
		value = f.get(s.Model)
	}
	s.findings = append(s.findings, finding{f, value})
}

// differences gives the profile of one base model, or nil if it needs none. A profile holds for every backend, so it
// takes only what they agree on.
func differences(sessions []*session, report *Report, progress io.Writer) *v1alpha1.ModelFacts {
	var findings []finding
	for _, s := range sessions {
		findings = append(findings, s.findings...)
	}
	known, differs := sessions[0].Model, false
	facts := v1alpha1.ModelFacts{Confidence: "Probed", Betas: map[string]v1alpha1.BetaFacts{}}
	for i, f := range findings {
		switch {
		case slices.ContainsFunc(findings[:i], func(other finding) bool { return other.name == f.name }):
		case slices.ContainsFunc(findings, func(other finding) bool { return other.name == f.name && other.value != f.value }):
			report.Inconclusive++
			fmt.Fprintf(progress, "%s: %s: inconclusive: its targets disagree\n", sessions[0].ID.Name(), f.name)
		case f.value != f.get(known):
			differs = true
			f.set(&facts, known, f.value)
		}
	}
	if !differs {
		return nil
	}
	// The profile replaces an earlier one of the model, so it keeps what that said.
	return &known.With(&facts, "the probe").Stated
}
