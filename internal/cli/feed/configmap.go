package feed

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"github.com/outcrop-dev/outcrop/internal/policy"
)

const (
	// An informer backs off to half a minute, and would serve a revoked key for that long after an outage.
	// One small list a second from each pod is no burden.
	retryPeriod = 500 * time.Millisecond
	retryJitter = 2

	listTimeout  = 10 * time.Second
	watchTimeout = 5 * time.Minute
)

// ConfigMap is the policy that the operator publishes for a gateway's pods.
type ConfigMap struct {
	Name   types.NamespacedName
	Config *rest.Config
	// BootFile is the mounted copy of the snapshot, if there is one. It lags, so it serves only until the API
	// server answers.
	BootFile string
	Logger   *slog.Logger
}

// Start loads the boot file if it can, and then follows the ConfigMap until ctx ends. It does not wait for the
// API server.
func (c ConfigMap) Start(ctx context.Context, sink Sink) error {
	client, err := coreclient.NewForConfig(c.Config)
	if err != nil {
		return fmt.Errorf("make a Kubernetes client: %w", err)
	}
	f := &follower{ConfigMap: c, client: client.ConfigMaps(c.Name.Namespace), out: changes{sink: sink}}
	if c.BootFile != "" {
		if snapshot, err := os.ReadFile(c.BootFile); err != nil {
			c.Logger.Warn("no mounted policy; waiting for the API server", "error", err)
		} else {
			f.load(snapshot)
		}
	}
	go wait.JitterUntilWithContext(ctx, f.attempt, retryPeriod, retryJitter, false)
	return nil
}

type follower struct {
	ConfigMap
	client coreclient.ConfigMapInterface
	out    changes
	// newest is the last snapshot that was read.
	newest []byte
	// serving is true once the sink has a policy; cutOff while the ConfigMap cannot be watched.
	serving, cutOff bool
}

func (f *follower) attempt(ctx context.Context) {
	if f.out.retryDue() {
		f.load(f.newest) // it needs no API server
	}
	err := f.listAndWatch(ctx)
	if err == nil || ctx.Err() != nil {
		return
	}
	if !f.cutOff {
		f.cutOff = true
		f.Logger.Warn("cannot watch the policy; retrying", "configmap", f.Name.String(), "error", err)
	}
	// An outage says nothing against the policy being served, but it is why a pod that has none is not ready.
	if !f.serving {
		f.out.reject(fmt.Errorf("read ConfigMap %s: %w", f.Name, err))
	}
}

func (f *follower) listAndWatch(ctx context.Context) error {
	// The selector is also what lets a Role that is limited to this name allow the list and the watch.
	options := metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector("metadata.name", f.Name.Name).String()}
	listCtx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	list, err := f.client.List(listCtx, options)
	if err != nil {
		return err
	}
	if len(list.Items) == 0 {
		f.missing()
	} else {
		f.offer(&list.Items[0])
	}

	watchCtx, cancel := context.WithTimeout(ctx, watchTimeout)
	defer cancel()
	options.ResourceVersion = list.ResourceVersion
	events, err := f.client.Watch(watchCtx, options)
	if err != nil {
		return err
	}
	defer events.Stop()
	if f.cutOff {
		f.cutOff = false
		f.Logger.Info("watching the policy again", "configmap", f.Name.String())
	}
	return f.follow(watchCtx, events)
}

// follow takes a watch's events until it ends.
func (f *follower) follow(ctx context.Context, events watch.Interface) error {
	for {
		var retry <-chan time.Time
		if !f.out.refused.IsZero() {
			retry = time.After(reloadPeriod)
		}
		var event watch.Event
		var open bool
		select {
		case <-retry:
			f.load(f.newest)
			continue
		case event, open = <-events.ResultChan():
		}
		switch object, ok := event.Object.(*corev1.ConfigMap); {
		case !open || ctx.Err() != nil:
			return nil
		case !ok:
			return apierrors.FromObject(event.Object)
		case event.Type == watch.Deleted:
			f.missing()
		default:
			f.offer(object)
		}
	}
}

func (f *follower) missing() { f.out.reject(fmt.Errorf("ConfigMap %s does not exist", f.Name)) }

func (f *follower) offer(object *corev1.ConfigMap) {
	snapshot, found := object.BinaryData[policy.SnapshotKey]
	if !found {
		f.out.reject(fmt.Errorf("ConfigMap %s has no binaryData key %s", f.Name, policy.SnapshotKey))
		return
	}
	f.load(snapshot)
}

func (f *follower) load(snapshot []byte) {
	f.newest = snapshot
	// The sink reports its own refusal.
	if f.out.load(snapshot) == nil {
		f.serving = true
	}
}
