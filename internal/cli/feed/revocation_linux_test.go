package feed_test

import (
	"os"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
)

var _ = Describe("Taking access away in files, on Linux", func() {
	var c *checkout
	BeforeEach(func() { c = newCheckout() })
	// begin writes as a shell's redirection does, and leaves the file open.
	begin := func(name, text string) *os.File {
		GinkgoHelper()
		file, err := os.Create(c.at(name))
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { _ = file.Close() })
		Expect(file.WriteString(text)).To(Equal(len(text)))
		return file
	}
	finish := func(file *os.File, text string) {
		GinkgoHelper()
		Expect(file.WriteString(text)).To(Equal(len(text)))
		Expect(file.Close()).To(Succeed())
	}

	DescribeTable("does not read a file that is being written, and loads the others meanwhile", func(written int) {
		c.start(".")
		c.write("keys/bob.yaml", wideKey("bob")+"  models: [old]\n")
		Eventually(c.out.state).Should(haveKeys("ann", "bob old"))
		before := len(c.out.history())

		text := wideKey("bob") + onlyCoder
		file := begin("keys/bob.yaml", text[:written])
		c.remove("keys/ann.yaml")
		Eventually(c.out.state).Should(And(haveKeys("bob old"), report("bob.yaml: is still being written")))
		finish(file, text[written:])
		Eventually(c.out.state).Should(And(haveKeys("bob coder"), serve("us-east-1")))
		Expect(c.out.history()[before:]).To(HaveEach(HaveField("Keys", ContainElement(BeElementOf("bob old", "bob coder")))))
	}, Entry("while it is empty", 0), Entry("while it lacks its models", len(wideKey("bob"))))

	It("works by deleting a file that is held open", func() {
		c.start(".")
		begin("keys/bob.yaml", "")
		c.remove("keys/bob.yaml")
		Eventually(c.out.state).Should(haveKeys("ann"))
	})

	It("waits at the start for a file that is being written", func() {
		file := begin("keys/bob.yaml", wideKey("bob"))
		ctx, started := specContext(), make(chan error, 1)
		go func() { started <- c.files(".").Start(ctx, c.out) }()
		Eventually(c.log).Should(gbytes.Say("waiting for policy files.*bob.yaml"))
		finish(file, onlyCoder)
		Eventually(started).Should(Receive(Succeed()))
		Expect(c.out.history()).To(HaveEach(haveKeys("ann", "bob coder")))
	})

	It("works in a file that is rewritten every 10 ms", func() {
		c.start(".")
		Eventually(func() state {
			c.write("keys/bob.yaml", wideKey("bob")+onlyCoder+"# "+time.Now().String())
			return c.out.state()
		}).WithPolling(10 * time.Millisecond).Should(haveKeys("ann", "bob coder"))
	})

	It("works while no file can be opened, and catches up afterwards", Serial, func() {
		c.start(".")
		var limit syscall.Rlimit
		Expect(syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit)).To(Succeed())
		restore := func() { Expect(syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)).To(Succeed()) }
		DeferCleanup(restore)
		file := begin("keys/bob.yaml", "")
		Expect(syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max})).To(Succeed())
		finish(file, wideKey("bob")+onlyCoder)
		Expect(os.Remove(c.at("keys/ann.yaml"))).To(Succeed())
		Eventually(c.out.state).Should(And(haveKeys("bob"), report("too many open files")))
		restore()
		Eventually(c.out.state).Should(And(haveKeys("bob coder"), serve("us-east-1")))
		c.remove("keys/bob.yaml")
		Eventually(c.out.state).Should(haveKeys())
	})
})
