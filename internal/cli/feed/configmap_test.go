package feed_test

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/connrotation"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/cli/feed"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

func snapshotIn(region string) []byte {
	GinkgoHelper()
	packed, err := (&policy.Snapshot{Version: policy.SchemaVersion, Backends: map[string]v1alpha1.Connection{"": {Region: region}}}).Encode()
	Expect(err).NotTo(HaveOccurred())
	return packed
}

var _ = Describe("ConfigMap", Ordered, func() {
	var (
		admin  client.Client
		asPod  *rest.Config
		source feed.ConfigMap
		out    *sink
		log    *gbytes.Buffer
		away   atomic.Bool
		dialer *connrotation.Dialer
	)
	meta := metav1.ObjectMeta{Namespace: "default", Name: "main-gateway"}
	publishData := func(data map[string][]byte) {
		GinkgoHelper()
		Expect(admin.Update(specContext(), &corev1.ConfigMap{ObjectMeta: meta, BinaryData: data})).To(Succeed())
	}
	publish := func(snapshot []byte) { publishData(map[string][]byte{policy.SnapshotKey: snapshot}) }
	create := func(region string) {
		GinkgoHelper()
		Expect(admin.Create(specContext(), &corev1.ConfigMap{ObjectMeta: meta, BinaryData: map[string][]byte{policy.SnapshotKey: snapshotIn(region)}})).To(Succeed())
	}
	remove := func() { Expect(admin.Delete(context.Background(), &corev1.ConfigMap{ObjectMeta: meta})).To(Succeed()) }

	BeforeAll(func(ctx SpecContext) {
		env := &envtest.Environment{UseExistingCluster: new(false)}
		config, err := env.Start()
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(env.Stop)
		admin, err = client.New(config, client.Options{})
		Expect(err).NotTo(HaveOccurred())

		// Like a pod, the feed may read this one object and nothing else.
		Expect(admin.Create(ctx, &rbacv1.Role{ObjectMeta: meta, Rules: []rbacv1.PolicyRule{{
			APIGroups: []string{""}, Resources: []string{"configmaps"}, ResourceNames: []string{meta.Name}, Verbs: []string{"list", "watch"},
		}}})).To(Succeed())
		Expect(admin.Create(ctx, &rbacv1.RoleBinding{
			ObjectMeta: meta, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: meta.Name}, Subjects: []rbacv1.Subject{{Kind: "User", Name: "pod"}},
		})).To(Succeed())
		user, err := env.AddUser(envtest.User{Name: "pod"}, nil)
		Expect(err).NotTo(HaveOccurred())
		dialer = connrotation.NewDialer(func(ctx context.Context, network, address string) (net.Conn, error) {
			if away.Load() {
				return nil, errors.New("the API server is away")
			}
			return (&net.Dialer{}).DialContext(ctx, network, address)
		})
		asPod = user.Config()
		asPod.Dial = dialer.DialContext
	})

	BeforeEach(func() {
		away.Store(false)
		out, log = &sink{}, gbytes.NewBuffer()
		source = feed.ConfigMap{
			Name: types.NamespacedName{Namespace: meta.Namespace, Name: meta.Name}, Config: asPod,
			BootFile: filepath.Join(GinkgoT().TempDir(), policy.SnapshotKey), Logger: slog.New(slog.NewTextHandler(log, nil)),
		}
		create("us-east-1")
		DeferCleanup(remove)
	})

	It("follows edits, and keeps the last good policy through corruption and deletion", func() {
		Expect(source.Start(specContext(), out)).To(Succeed())
		Eventually(out.state).Should(serve("us-east-1"))
		publish(snapshotIn("us-west-2"))
		Eventually(out.state).Should(serve("us-west-2"))
		publish([]byte("this is no snapshot"))
		Eventually(out.state).Should(keep("us-west-2", "not gzip"))
		publishData(nil)
		Eventually(out.state).Should(keep("us-west-2", policy.SnapshotKey))
		remove()
		Eventually(out.state).Should(keep("us-west-2", "does not exist"))
		create("us-west-2")
		Eventually(out.state).Should(serve("us-west-2"))
	})

	It("boots from the mounted file while the API server is away, and moves on when it is back", func() {
		away.Store(true)
		Expect(os.WriteFile(source.BootFile, snapshotIn("eu-west-1"), 0o600)).To(Succeed())
		Expect(source.Start(specContext(), out)).To(Succeed())
		Eventually(log).Should(gbytes.Say("cannot watch"))
		Expect(out.state()).To(serve("eu-west-1"))
		away.Store(false)
		Eventually(out.state).Should(serve("us-east-1"))
	})

	It("offers a snapshot again that failed to load, with no further edit", func() {
		Expect(source.Start(specContext(), out)).To(Succeed())
		Eventually(out.state).Should(serve("us-east-1"))
		out.refusals.Store(2)
		publish(snapshotIn("us-west-2"))
		Eventually(out.state).Should(serve("us-west-2"))
	})

	It("says why it has no policy", func() {
		away.Store(true)
		Expect(source.Start(specContext(), out)).To(Succeed())
		Eventually(out.state).Should(keep("", "the API server is away"))
	})

	It("catches up with an edit made during an outage", func() {
		Expect(source.Start(specContext(), out)).To(Succeed())
		Eventually(out.state).Should(serve("us-east-1"))
		away.Store(true)
		dialer.CloseAll()
		Eventually(log).Should(gbytes.Say("cannot watch"))
		publish(snapshotIn("us-west-2"))
		Expect(out.state()).To(serve("us-east-1"))
		away.Store(false)
		Eventually(out.state).Should(serve("us-west-2"))
	})
})
