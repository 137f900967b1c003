package feed_test

import (
	"context"
	"errors"
	"path"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/policy"
)

func TestFeed(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(15 * time.Second)
	RunSpecs(t, "Feed")
}

func specContext() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	DeferCleanup(cancel)
	return ctx
}

// state is what a gateway would be serving and showing.
type state struct {
	Region, Error string
	Loads         int
	// Keys has each key's name, followed by its models.
	Keys []string
}

type sink struct {
	mu  sync.Mutex
	now state
	// served is every state so far.
	served []state
	// refusals is how many more loads fail.
	refusals atomic.Int32
}

func (s *sink) Load(packed []byte) error {
	snapshot, err := policy.Decode(packed)
	if s.refusals.Add(-1) >= 0 {
		err = errors.New("too many open files")
	}
	if err != nil {
		s.Reject(err)
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now = state{Region: snapshot.Backends[""].Region, Loads: s.now.Loads + 1}
	for _, key := range snapshot.Keys {
		text := path.Base(key.Name)
		for _, model := range key.Models {
			text += " " + string(model)
		}
		s.now.Keys = append(s.now.Keys, text)
	}
	s.served = append(s.served, s.now)
	return nil
}

func (s *sink) Reject(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now.Error = err.Error()
}

func (s *sink) state() state {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.now
}

func serve(region string) OmegaMatcher {
	return And(HaveField("Region", region), HaveField("Error", ""))
}

func keep(region, because string) OmegaMatcher {
	return And(HaveField("Region", region), HaveField("Error", ContainSubstring(because)))
}

func (s *sink) history() []state {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.served)
}

func haveKeys(keys ...string) OmegaMatcher { return HaveField("Keys", ConsistOf(keys)) }

func report(problem string) OmegaMatcher { return HaveField("Error", ContainSubstring(problem)) }
