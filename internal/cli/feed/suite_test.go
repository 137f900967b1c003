package feed_test

import (
	"context"
	"sync"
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
}

type sink struct {
	mu  sync.Mutex
	now state
}

func (s *sink) Load(packed []byte) error {
	snapshot, err := policy.Decode(packed)
	if err != nil {
		s.Reject(err)
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now = state{Region: snapshot.Backends[""].Region, Loads: s.now.Loads + 1}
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
