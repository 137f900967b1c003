package feed_test

import (
	"log/slog"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/outcrop-dev/outcrop/internal/cli/feed"
)

func object(kind, name, spec string) string {
	return "---\n{apiVersion: outcrop.dev/v1alpha1, kind: " + kind + ", metadata: {name: " + name + "}, spec: {" + spec + "}}\n"
}

func gatewayIn(region string) string { return object("ModelGateway", "main", "region: "+region) }

func route(name string) string {
	return object("ModelRoute", name, "gatewayRef: {name: main}, models: [coder], targets: [{}]")
}

var _ = Describe("Files", func() {
	var (
		dir string
		out *sink
		log *gbytes.Buffer
	)
	at := func(name string) string { return filepath.Join(dir, name) }
	write := func(name, text string) {
		GinkgoHelper()
		Expect(os.MkdirAll(filepath.Dir(at(name)), 0o700)).To(Succeed())
		Expect(os.WriteFile(at(name), []byte(text), 0o600)).To(Succeed())
	}
	link := func(name, target string) {
		GinkgoHelper()
		Expect(os.Symlink(target, at(name+"_tmp"))).To(Succeed())
		Expect(os.Rename(at(name+"_tmp"), at(name))).To(Succeed())
	}
	start := func(path, gateway string) error {
		return feed.Files{Paths: []string{at(path)}, Gateway: gateway, Logger: slog.New(slog.NewTextHandler(log, nil))}.Start(specContext(), out)
	}
	BeforeEach(func() {
		dir, out, log = GinkgoT().TempDir(), &sink{}, gbytes.NewBuffer()
		write("p/g.yaml", gatewayIn("us-east-1"))
	})

	DescribeTable("refuses to start on any problem",
		func(text, gateway, message string) {
			write("p/g.yaml", text)
			Expect(start("p", gateway)).To(MatchError(ContainSubstring(message)))
			Expect(out.state().Loads).To(BeZero())
		},
		Entry("an invalid object", gatewayIn("mars"), "", "g.yaml: ModelGateway default/main: spec.region"),
		Entry("a conflict", gatewayIn("us-east-1")+route("a")+route("b"), "", "g.yaml: ModelRoute default/b: spec.models[0]"),
		Entry("no gateway", "", "", "no ModelGateway"),
		Entry("two gateways", gatewayIn("us-east-1")+object("ModelGateway", "eu", "region: eu-west-1"), "", "--gateway"),
		Entry("a gateway that is not there", gatewayIn("us-east-1"), "eu", "the files hold default/main"),
	)

	It("serves the gateway that was picked", func() {
		write("p/eu.yaml", object("ModelGateway", "eu", "region: eu-west-1"))
		Expect(start("p", "eu")).To(Succeed())
		Expect(out.state()).To(serve("eu-west-1"))
	})

	DescribeTable("follows a file through repeated saves by rename", func(path string) {
		Expect(start(path, "")).To(Succeed())
		for _, region := range []string{"us-west-1", "us-west-2"} {
			write("p/.swap", gatewayIn(region))
			Expect(os.Rename(at("p/.swap"), at("p/g.yaml"))).To(Succeed())
			Eventually(out.state).Should(serve(region))
		}
	}, Entry("named", "p/g.yaml"), Entry("in a folder", "p"))

	DescribeTable("follows the link swaps of a mounted ConfigMap", func(path string) {
		write("m/..first/g.yaml", gatewayIn("us-east-1"))
		link("m/..data", "..first")
		link("m/g.yaml", "..data/g.yaml")
		Expect(start(path, "")).To(Succeed())
		for _, region := range []string{"us-west-1", "us-west-2"} {
			write("m/.."+region+"/g.yaml", gatewayIn(region))
			link("m/..data", ".."+region)
			Eventually(out.state).Should(serve(region))
		}
	}, Entry("by file", "m/g.yaml"), Entry("by folder", "m"), Entry("by a linked folder", "m/..data"))

	It("notices new files, in new folders too", func() {
		Expect(start("p", "")).To(Succeed())
		write("p/team/r.yaml", route("a"))
		Eventually(out.state).Should(HaveField("Loads", 2))
		write("p/team/broken.yaml", "{")
		Eventually(out.state).Should(keep("us-east-1", "broken.yaml"))
	})

	DescribeTable("keeps the last good policy, and clears the error once the edit is undone",
		func(damage func(), because string) {
			Expect(start("p", "")).To(Succeed())
			damage()
			Eventually(out.state).Should(keep("us-east-1", because))
			write("p/g.yaml", gatewayIn("us-east-1"))
			Eventually(out.state).Should(serve("us-east-1"))
		},
		Entry("an invalid value", func() { write("p/g.yaml", gatewayIn("mars")) }, "spec.region"),
		Entry("a deleted folder", func() { Expect(os.RemoveAll(at("p"))).To(Succeed()) }, "no such file"),
	)

	It("logs an object that only the compiler refuses, and serves the rest", func() {
		Expect(start("p", "")).To(Succeed())
		write("p/g.yaml", gatewayIn("us-west-2")+route("a")+route("b"))
		Eventually(out.state).Should(serve("us-west-2"))
		Expect(log).To(gbytes.Say(`object not accepted.*g.yaml.*ModelRoute default/b`))
	})

	It("logs an endpoint that is not allowed, and serves the rest", func() {
		Expect(start("p", "")).To(Succeed())
		write("p/g.yaml", gatewayIn("us-west-2, backends: [{name: b, region: us-west-2, endpoints: {runtime: 'http://127.0.0.1:1'}}]"))
		Eventually(out.state).Should(serve("us-west-2"))
		Expect(log).To(gbytes.Say(`object not accepted.*ModelGateway default/main.*--allowed-endpoints`))
	})

	It("reloads beside a log file that never rests", func() {
		Expect(start("p", "")).To(Succeed())
		write("p/g.yaml", gatewayIn("us-west-2"))
		Eventually(func() state {
			write("p/gateway.log", "line")
			return out.state()
		}).Should(serve("us-west-2"))
	})
})
