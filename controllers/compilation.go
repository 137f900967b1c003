package controllers

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

// compilation is what one gateway's objects compile to. It is read-only.
type compilation struct {
	verdicts  []policy.Verdict
	revisions map[policy.Ref]revision
	// The rest is set only if the gateway exists.
	gateway  *v1alpha1.ModelGateway
	packed   []byte
	snapshot string
	stamps   []string
	profiles []policy.Profile
	// unfit says why the snapshot cannot be published.
	unfit *readiness
}

// compiler compiles a gateway only after an edit. The publisher also runs whenever a child changes, as with each
// snapshot that it writes, and the next edit would wait behind that.
type compiler struct {
	cache   client.Reader
	options policy.Options
	last    perGateway[*compilation]
	// current is set before the cache is read, so an edit that comes during a compilation clears it again.
	current perGateway[bool]
}

// outdate must handle the events of everything that compile reads.
func (c *compiler) outdate(gatewayOf func(client.Object) types.NamespacedName) handler.TypedEventHandler[client.Object, types.NamespacedName] {
	return enqueue(func(object client.Object) types.NamespacedName {
		name := gatewayOf(object)
		c.current.forget(name)
		return name
	})
}

// latest is nil for a gateway that neither exists nor is referred to.
func (c *compiler) latest(ctx context.Context, name types.NamespacedName) (*compilation, error) {
	if last := c.last.get(name); last != nil && c.current.get(name) {
		return last, nil
	}
	c.last.forget(name)
	c.current.set(name, true)
	compiled, err := c.compile(ctx, name)
	if compiled == nil {
		c.current.forget(name)
		return nil, err
	}
	c.last.set(name, compiled)
	return compiled, nil
}

func (c *compiler) compile(ctx context.Context, name types.NamespacedName) (*compilation, error) {
	objects, revisions, err := objectsOf(ctx, c.cache, name)
	if err != nil || len(revisions) == 0 {
		return nil, err
	}
	result := policy.Compile(objects, c.options)
	compiled := &compilation{verdicts: result.Verdicts, revisions: revisions}
	if snapshot := result.Snapshots[name]; snapshot != nil {
		packed, err := snapshot.Encode()
		compiled.gateway, compiled.packed, compiled.unfit = &objects.Gateways[0], packed, whyUnfit(packed, err)
		compiled.snapshot, compiled.stamps, compiled.profiles = snapshot.ID, snapshot.Stamps, snapshot.Profiles
	}
	return compiled, nil
}

// whyUnfit takes the results of Encode. A retry would give the same, so a failure belongs in the gateway's status.
func whyUnfit(packed []byte, err error) *readiness {
	const advice = "; move some routes or keys to another ModelGateway"
	switch {
	case errors.Is(err, policy.ErrTooLarge):
		return stalled(reasonSnapshotTooLarge, err.Error()+advice)
	case err != nil:
		return stalled(reasonApplyFailed, err.Error())
	case len(packed) > corev1.MaxSecretSize:
		return stalled(reasonSnapshotTooLarge, fmt.Sprintf("the compiled policy is larger than the %d bytes that a ConfigMap holds%s", corev1.MaxSecretSize, advice))
	}
	return nil
}
