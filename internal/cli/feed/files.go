package feed

import (
	"context"
	"fmt"
	"log/slog"
	"strings"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/manifest"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

// Files is a policy in files and folders.
type Files struct {
	Paths []string
	// Loader is for Compile, to which it may offer standard input. Start has no use for what can be read only once.
	Loader manifest.Loader
	// Gateway picks one of several ModelGateways, as NAME or NAMESPACE/NAME.
	Gateway string
	Options policy.Options
	Logger  *slog.Logger
}

// Start loads the policy, and fails on any problem with it. Then it follows changes until ctx ends.
func (f Files) Start(ctx context.Context, sink Sink) error {
	r := &reloader{Files: f, scanner: newScanner(f.Paths), contents: contents{logger: f.Logger}, out: changes{sink: sink}}
	if err := r.boot(ctx); err != nil {
		r.scanner.writers.close()
		return err
	}
	go r.follow(ctx)
	return nil
}

// Compile reads the files once. It returns the chosen gateway's snapshot, and the objects that the compiler refused
// on the way.
func (f Files) Compile() (snapshot []byte, refusals manifest.Problems, err error) {
	set, err := f.Loader.Load(f.Paths...)
	if err != nil {
		return nil, nil, err
	}
	if f.Logger != nil {
		logWarnings(f.Logger, set)
	}
	gateway, err := f.choose(set)
	if err != nil {
		return nil, nil, err
	}
	return f.compile(set, gateway)
}

func logWarnings(logger *slog.Logger, set *manifest.Set) {
	for _, p := range set.Warnings {
		logger.Warn("policy file "+p.Message, "file", p.File)
	}
}

func (f Files) compile(set *manifest.Set, gateway v1alpha1.ModelGateway) (snapshot []byte, refusals manifest.Problems, err error) {
	result := policy.Compile(set.Objects, f.Options)
	snapshot, err = result.Snapshots[nameOf(gateway)].Encode()
	return snapshot, set.Refusals(result.Verdicts), err
}

func (f Files) choose(set *manifest.Set) (v1alpha1.ModelGateway, error) {
	var all []string
	var matches []v1alpha1.ModelGateway
	for _, gateway := range set.Gateways {
		name := nameOf(gateway)
		all = append(all, name.String())
		if f.Gateway == "" || f.Gateway == name.Name || f.Gateway == name.String() {
			matches = append(matches, gateway)
		}
	}
	var err error
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(all) == 0:
		err = fmt.Errorf("there is no ModelGateway in %s; add one", strings.Join(f.Paths, ", "))
	case len(matches) == 0:
		err = fmt.Errorf("there is no ModelGateway %q; the files hold %s", f.Gateway, strings.Join(all, ", "))
	default:
		err = fmt.Errorf("the files hold several ModelGateways (%s); pick one with --gateway NAMESPACE/NAME", strings.Join(all, ", "))
	}
	return v1alpha1.ModelGateway{}, err
}
