package learn

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/policy"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

func unlisted(n int) *policy.Destination {
	id := catalog.ParseID(fmt.Sprint("claude-unlisted-", n))
	return &policy.Destination{Route: &policy.Route{}, ID: id, Model: catalog.Builtin().Lookup(id), Thinking: &policy.Thinking{Learn: true}}
}

func (s *Store) rememberSampling(n int) bool {
	return s.Remember(Propose(unlisted(n), nil, "`top_k` is deprecated for this model.")[0][0], "alias")
}

// These are plain tests, since synctest's clock needs a testing.T.
func TestLessonsLastOneHour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, store, sent := NewWithT(t), &Store{}, []string{"soon"}
		store.rememberSampling(0)
		store.Remember(Propose(unlisted(0), sent, "invalid beta flag")[0][0], "alias")
		time.Sleep(time.Hour - time.Second)
		g.Expect(store.Teach(unlisted(0))).To(HaveLen(1))
		g.Expect(store.RefusedBetas(unlisted(0), sent)).To(HaveLen(1))
		time.Sleep(time.Second)
		g.Expect(store.Teach(unlisted(0))).To(BeEmpty())
		g.Expect(store.RefusedBetas(unlisted(0), sent)).To(BeEmpty())
		g.Expect(store.rememberSampling(0)).To(BeTrue())
	})
}

func TestOldestLessonMakesRoom(t *testing.T) {
	g, store := NewWithT(t), &Store{}
	for n := range maxModelLessons + 1 {
		store.rememberSampling(n)
	}
	g.Expect(store.Teach(unlisted(0))).To(BeEmpty())
	g.Expect(store.Teach(unlisted(1))).To(HaveLen(1))
}

func TestTenantPushesOutOnlyItsOwnLessons(t *testing.T) {
	g, store := NewWithT(t), &Store{}
	store.rememberSampling(0)
	for n := range maxModelLessons + 1 {
		to := unlisted(n)
		to.Route.Tenant = "red"
		g.Expect(store.Remember(Propose(to, nil, "`top_k` is deprecated for this model.")[0][0], "alias")).To(BeTrue())
	}
	g.Expect(store.Teach(unlisted(0))).To(HaveLen(1))
	g.Expect(store.Teach(unlisted(1))).To(BeEmpty())
}

func TestRequestsShareOneMergedModel(t *testing.T) {
	g, store, first, second := NewWithT(t), &Store{}, unlisted(0), unlisted(0)
	store.rememberSampling(0)
	store.Teach(first)
	store.Teach(second)
	g.Expect(first.Model.Sampling).To(Equal("None"))
	g.Expect(second.Model).To(BeIdenticalTo(first.Model))
}
