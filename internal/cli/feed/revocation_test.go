package feed_test

import (
	"crypto/sha256"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/outcrop-dev/outcrop/internal/cli/feed"
)

// wideKey may use every model, until a line of models follows.
func wideKey(name string) string {
	return fmt.Sprintf("---\napiVersion: outcrop.dev/v1alpha1\nkind: ClientKey\nmetadata: {name: %s}\nspec:\n  gatewayRef: {name: main}\n  sha256: \"%x\"\n",
		name, sha256.Sum256([]byte(name)))
}

const onlyCoder = "  models: [coder]\n"

// checkout is a policy two folders deep, with the keys ann and bob in files of their own.
type checkout struct {
	root string
	out  *sink
	log  *gbytes.Buffer
}

func newCheckout() *checkout {
	c := &checkout{root: filepath.Join(GinkgoT().TempDir(), "checkout"), out: &sink{}, log: gbytes.NewBuffer()}
	c.write("gateway.yaml", gatewayIn("us-east-1"))
	c.write("keys/ann.yaml", wideKey("ann"))
	c.write("keys/bob.yaml", wideKey("bob"))
	return c
}

func (c *checkout) at(name string) string { return filepath.Join(c.root, "deploy", "policy", name) }

func (c *checkout) write(name, text string) {
	GinkgoHelper()
	Expect(os.MkdirAll(filepath.Dir(c.at(name)), 0o700)).To(Succeed())
	Expect(os.WriteFile(c.at(name), []byte(text), 0o600)).To(Succeed())
}

func (c *checkout) remove(name string) {
	GinkgoHelper()
	Expect(os.RemoveAll(c.at(name))).To(Succeed())
}

func (c *checkout) files(names ...string) feed.Files {
	files := feed.Files{Logger: slog.New(slog.NewTextHandler(c.log, nil))}
	for _, name := range names {
		files.Paths = append(files.Paths, c.at(name))
	}
	return files
}

func (c *checkout) start(names ...string) {
	GinkgoHelper()
	Expect(c.files(names...).Start(specContext(), c.out)).To(Succeed())
	Expect(c.out.state()).To(haveKeys("ann", "bob"))
}

var _ = Describe("Taking access away in files", func() {
	var c *checkout
	BeforeEach(func() { c = newCheckout() })

	DescribeTable("works beside a mistake, which stays reported", func(mistake func(), problem string) {
		c.write("keys/cat.yaml", "")
		c.start(".")
		c.write("keys/cat.yaml", wideKey("cat"))
		Eventually(c.out.state).Should(haveKeys("ann", "bob", "cat"))
		mistake()
		Eventually(c.out.state).Should(report(problem))
		c.remove("keys/ann.yaml")
		c.write("keys/bob.yaml", wideKey("bob")+onlyCoder)
		Eventually(c.out.state).Should(And(haveKeys("bob coder", "cat"), keep("us-east-1", problem)))
	},
		Entry("a syntax error", func() { c.write("keys/cat.yaml", "{") }, "cat.yaml"),
		Entry("a schema error", func() { c.write("keys/cat.yaml", wideKey("cat")+"  modles: []\n") }, "modles"),
		Entry("a new file that was never good", func() { c.write("new.yaml", wideKey("dan")+"---\n{") }, "new.yaml"),
		Entry("an invalid gateway", func() { c.write("gateway.yaml", gatewayIn("mars")) }, "spec.region"),
		Entry("a deleted gateway", func() { c.remove("gateway.yaml") }, "no ModelGateway"),
		Entry("a second gateway", func() { c.write("eu.yaml", object("ModelGateway", "eu", "region: eu-west-1")) }, "--gateway"),
		Entry("a copy that sorts first", func() { c.write("a.yaml", wideKey("bob")) }, "a.yaml: ClientKey default/bob: is also defined in"),
		Entry("a copy that sorts last", func() { c.write("z.yaml", wideKey("bob")) }, "z.yaml: ClientKey default/bob: is also defined in"),
		Entry("a link to nothing", func() { Expect(os.Symlink("nowhere", c.at("link.yaml"))).To(Succeed()) }, "link.yaml"),
	)

	DescribeTable("works by removing a path that the command names", func(removed string, names ...string) {
		c.start(names...)
		c.remove(removed)
		Eventually(c.out.state).Should(And(HaveField("Keys", Not(ContainElement("ann"))), report("no such file")))
	},
		Entry("a file", "keys/ann.yaml", "gateway.yaml", "keys/ann.yaml", "keys/bob.yaml"),
		Entry("a folder", "keys", "gateway.yaml", "keys"),
	)

	It("works by emptying a file, and by deleting a broken one", func() {
		c.start(".")
		c.write("keys/ann.yaml", "")
		c.write("keys/bob.yaml", "{")
		Eventually(c.out.state).Should(And(haveKeys("bob"), report("bob.yaml")))
		c.remove("keys/bob.yaml")
		Eventually(c.out.state).Should(And(haveKeys(), serve("us-east-1")))
	})

	It("lets two files exchange their objects", func() {
		c.start(".")
		c.write("keys/ann.yaml", wideKey("bob")+onlyCoder)
		c.write("keys/bob.yaml", wideKey("ann")+onlyCoder)
		Eventually(c.out.state).Should(And(haveKeys("ann coder", "bob coder"), serve("us-east-1")))
	})

	It("keeps the policy while all of it is away, and follows the checkout that takes its place", func() {
		c.start(".")
		Expect(os.Rename(c.root, c.root+".old")).To(Succeed())
		Eventually(c.out.state).Should(And(haveKeys("ann", "bob"), report("no such file")))
		next := newCheckout()
		next.remove("keys/ann.yaml")
		Expect(os.Rename(next.root, c.root)).To(Succeed())
		Eventually(c.out.state).Should(And(haveKeys("bob"), serve("us-east-1")))
		c.remove("keys/bob.yaml")
		Eventually(c.out.state).Should(haveKeys())
	})

	It("sees an edit that keeps the file's size and time", func() {
		stamp := func() { Expect(os.Chtimes(c.at("keys/ann.yaml"), time.Unix(1, 0), time.Unix(1, 0))).To(Succeed()) }
		stamp()
		c.start(".")
		c.write("keys/ann.yaml", wideKey("amy"))
		stamp()
		Eventually(c.out.state).Should(haveKeys("amy", "bob"))
	})

	DescribeTable("works beside a file that changes every 10 ms", func(change func()) {
		c.start(".")
		c.remove("keys/ann.yaml")
		Eventually(func() state {
			change()
			return c.out.state()
		}).WithPolling(10 * time.Millisecond).Should(haveKeys("bob"))
	},
		Entry("in its time", func() { Expect(os.Chtimes(c.at("gateway.yaml"), time.Now(), time.Now())).To(Succeed()) }),
		Entry("in its text", func() { c.write("gateway.yaml", gatewayIn("us-east-1")+"# "+time.Now().String()) }),
	)

	It("offers a snapshot again that failed to load, with no further edit", func() {
		c.start(".")
		c.out.refusals.Store(2)
		c.remove("keys/ann.yaml")
		Eventually(c.out.state).Should(And(haveKeys("bob"), serve("us-east-1")))
	})
})
