package feed

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/manifest"
)

const (
	// The pause between scans is pausePerScan times as long as a scan, so that a large folder takes little of a core.
	pausePerScan = 20
	// maxPause keeps an edit of a large folder from waiting long.
	maxPause = 400 * time.Millisecond
)

// reloader keeps a sink supplied with the policy in some files.
type reloader struct {
	Files
	scanner  *scanner
	contents contents
	out      changes
	pause    time.Duration

	// gateway is the one being served, and snapshot its newest policy.
	gateway  v1alpha1.ModelGateway
	snapshot []byte
	// problem says what of the files is not in the snapshot. The refusals have been logged.
	problem  error
	refusals manifest.Problems
}

// scan reads the files, and reports whether a save has finished.
func (r *reloader) scan() bool {
	start := time.Now()
	changed := r.scanner.scan(start)
	r.pause = settleTime
	if len(r.scanner.pending) == 0 {
		r.pause = min(max(settleTime, pausePerScan*time.Since(start)), maxPause)
	}
	return changed
}

// wait pauses until the next scan is due. It returns false when ctx ends.
func (r *reloader) wait(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(r.pause):
		return true
	}
}

// boot waits for the files that are being written, since any of them may hold a restriction, and loads the policy.
func (r *reloader) boot(ctx context.Context) error {
	if slices.Contains(r.Paths, "-") {
		return errors.New("this command reads only files and folders; save the input to a file")
	}
	warned := false
	for r.scan(); len(r.scanner.pending) > 0; r.scan() {
		if unfinished := r.scanner.unfinished(time.Now()); len(unfinished) > 0 && !warned {
			warned = true
			r.Logger.Warn("waiting for policy files", "error", unfinished)
		}
		if !r.wait(ctx) {
			return errors.New("stopped before the policy files were read")
		}
	}
	set, problems := r.contents.update(r.scanner.settled)
	if len(problems) > 0 {
		return problems
	}
	gateway, err := r.choose(set)
	if err != nil {
		return err
	}
	snapshot, refusals, err := r.compile(set, gateway)
	switch {
	case err != nil:
		return err
	case len(refusals) > 0:
		return refusals
	}
	r.gateway, r.snapshot = gateway, snapshot
	return r.out.load(snapshot)
}

func (r *reloader) follow(ctx context.Context) {
	defer r.scanner.writers.close()
	reported := ""
	for r.wait(ctx) {
		before := r.snapshot
		if r.scan() {
			r.rebuild()
		}
		problem := r.problem
		if unfinished := r.scanner.unfinished(time.Now()); len(unfinished) > 0 {
			problem = errors.Join(problem, unfinished)
		}
		if bytes.Equal(r.snapshot, before) && fmt.Sprint(problem) == reported && !r.out.retryDue() {
			continue
		}
		reported = fmt.Sprint(problem)
		// The sink reports its own refusal. A load clears what it shows, so the files' problem comes after.
		if r.out.load(r.snapshot) == nil && problem != nil {
			r.out.reject(fmt.Errorf("%w\nThe rest of the policy is up to date", problem))
		}
	}
}

// rebuild compiles as much of the files as is good.
func (r *reloader) rebuild() {
	set, problems := r.contents.update(r.scanner.settled)
	r.problem = nil
	if len(problems) > 0 {
		r.problem = problems
	}
	gateway, err := r.choose(set)
	if err == nil {
		err = r.adopt(set, gateway)
	}
	if err == nil {
		return
	}
	r.problem = errors.Join(r.problem, err)

	// Keys and routes must go on changing while the gateway is missing, is one of several or cannot be compiled.
	served := slices.IndexFunc(set.Gateways, func(g v1alpha1.ModelGateway) bool { return nameOf(g) == nameOf(r.gateway) })
	if served >= 0 && r.adopt(set, set.Gateways[served]) == nil {
		return
	}
	set.Gateways = []v1alpha1.ModelGateway{r.gateway}
	r.problem = errors.Join(r.problem, r.adopt(set, r.gateway))
}

// adopt makes a gateway's policy the one to serve, if it compiles.
func (r *reloader) adopt(set *manifest.Set, gateway v1alpha1.ModelGateway) error {
	snapshot, refusals, err := r.compile(set, gateway)
	if err != nil {
		return err
	}
	for _, p := range refusals {
		if !slices.Contains(r.refusals, p) {
			r.Logger.Warn("object not accepted", "file", p.File, "object", p.Object.String(), "field", p.Field, "error", p.Message)
		}
	}
	r.gateway, r.snapshot, r.refusals = gateway, snapshot, refusals
	return nil
}

func nameOf(gateway v1alpha1.ModelGateway) types.NamespacedName {
	return types.NamespacedName{Namespace: gateway.Namespace, Name: gateway.Name}
}
