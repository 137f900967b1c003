package learn

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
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

func TestLessonHoldsOnlyWhereItWasLearned(t *testing.T) {
	g, store, elsewhere := NewWithT(t), &Store{}, unlisted(0)
	here := unlisted(0)
	here.Protocol, elsewhere.Protocol = "Converse", "InvokeModel"
	store.Remember(Propose(here, nil, "`top_k` is deprecated for this model.")[0][0], "alias")
	g.Expect(store.Teach(elsewhere)).To(BeEmpty())
	g.Expect(store.Teach(here)).To(HaveLen(1))
}

func TestUnmendedCountsAreBoundedAndExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, unmended := NewWithT(t), &Unmended{}
		count := func(model int, tenant, shape string) {
			to := unlisted(model)
			to.Target, to.Route.Tenant = &v1alpha1.Target{Model: to.ID.Base}, tenant
			unmended.Count(to, shape)
		}
		count(0, "red", "private")
		g.Expect(unmended.Report()).To(BeEmpty())
		count(0, "", "quirk")
		for n := range 2 * maxRefusals {
			count(1, "", fmt.Sprint(n))
		}
		g.Expect(unmended.Report()).To(And(HaveLen(maxShapes+1), ContainElement(HaveField("Shape", "quirk"))))
		for n := range 2 * maxRefusals {
			count(n, "", "quirk")
		}
		g.Expect(unmended.Report()).To(HaveLen(maxRefusals))
		time.Sleep(refusalLifetime)
		g.Expect(unmended.Report()).To(BeEmpty())
	})
}
