package feed

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/outcrop-dev/outcrop/internal/manifest"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

// settleTime lets a save of several steps, or of several files, finish before it is read.
const settleTime = 100 * time.Millisecond

// Files is a policy in files and folders.
type Files struct {
	Paths []string
	// Loader may offer standard input to Compile. Start has no use for what can be read only once.
	Loader manifest.Loader
	// Gateway picks one of several ModelGateways, as NAME or NAMESPACE/NAME.
	Gateway string
	Options policy.Options
	Logger  *slog.Logger
}

// Start loads the policy, and fails on any problem with it. Then it follows changes until ctx ends.
func (f Files) Start(ctx context.Context, sink Sink) error {
	watcher, err := newWatcher()
	if err != nil {
		return err
	}
	out := &changes{sink: sink}
	if err := f.boot(watcher, out); err != nil {
		watcher.close()
		return err
	}
	go f.follow(ctx, watcher, out)
	return nil
}

func (f Files) boot(watcher *watcher, out *changes) error {
	// Watching comes before reading, so that no edit falls between the two.
	watchErr := watcher.aim(f.Paths)
	snapshot, refusals, err := f.Compile()
	switch {
	case err != nil:
		return err
	case len(refusals) > 0:
		return refusals
	case watchErr != nil:
		return watchErr
	}
	return out.load(snapshot)
}

func (f Files) follow(ctx context.Context, watcher *watcher, out *changes) {
	defer watcher.close()
	var logged manifest.Problems
	for watcher.wait(ctx, settleTime) {
		if err := watcher.aim(f.Paths); err != nil {
			f.Logger.Warn("some policy edits may go unnoticed", "error", err)
		}
		snapshot, refusals, err := f.Compile()
		if err != nil {
			out.reject(err)
			continue
		}
		for _, p := range refusals {
			if !slices.Contains(logged, p) {
				f.Logger.Warn("object not accepted", "file", p.File, "object", p.Object.String(), "field", p.Field, "error", p.Message)
			}
		}
		logged = refusals
		_ = out.load(snapshot) // the sink reports its own refusal
	}
}

// Compile reads the files once. It returns the chosen gateway's snapshot, and the objects that the compiler refused
// on the way.
func (f Files) Compile() (snapshot []byte, refusals manifest.Problems, err error) {
	set, err := f.Loader.Load(f.Paths...)
	if err != nil {
		return nil, nil, err
	}
	if f.Logger != nil {
		for _, p := range set.Warnings {
			f.Logger.Warn("policy file "+p.Message, "file", p.File)
		}
	}
	name, err := f.choose(set)
	if err != nil {
		return nil, nil, err
	}
	result := policy.Compile(set.Objects, f.Options)
	refusals = set.Refusals(result.Verdicts)
	compiled, accepted := result.Snapshots[name]
	if !accepted {
		return nil, nil, refusals
	}
	snapshot, err = compiled.Encode()
	return snapshot, refusals, err
}

func (f Files) choose(set *manifest.Set) (types.NamespacedName, error) {
	var all []string
	var matches []types.NamespacedName
	for _, gateway := range set.Gateways {
		name := types.NamespacedName{Namespace: gateway.Namespace, Name: gateway.Name}
		all = append(all, name.String())
		if f.Gateway == "" || f.Gateway == name.Name || f.Gateway == name.String() {
			matches = append(matches, name)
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
	return types.NamespacedName{}, err
}
