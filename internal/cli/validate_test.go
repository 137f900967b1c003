package cli

import (
	"bytes"
	"fmt"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("outcrop validate", func() {
	run := func(stdin string, args ...string) (string, error) {
		var stdout bytes.Buffer
		root := newRootCommand()
		root.SetIn(strings.NewReader(stdin))
		root.SetOut(&stdout)
		root.SetErr(GinkgoWriter)
		root.SetArgs(args)
		err := root.Execute()
		return stdout.String(), err
	}
	object := func(kind, metadata, spec string) string {
		return "---\n{apiVersion: outcrop.dev/v1alpha1, kind: " + kind + ", metadata: {name: " + metadata + "}, spec: {" + spec + "}}\n"
	}
	route := func(name, gateway, fields string) string {
		return object("ModelRoute", name, "gatewayRef: {name: "+gateway+"}, models: [a], "+fields)
	}
	const target, secret = "targets: [{model: us.anthropic.claude-opus-4-7}]", "---\n{apiVersion: v1, kind: Secret}\n"
	gateway := object("ModelGateway", "main", "region: us-east-1")

	It("passes the samples in one line", func() {
		Expect(run("", "validate", "-f", "../../config/samples")).To(Equal("Valid: 0 errors and 0 warnings in 5 objects\n"))
	})

	It("lists the schema's errors together with the compiler's, for every gateway", func() {
		out, err := run(gateway+object("ModelGateway", "eu", "region: eu-west-1")+secret+
			route("typo", "main", "targets: [{modl: m}]")+route("first", "main", target)+route("second", "main", target)+
			route("lost", "eu", "targets: [{model: m, backend: west}]")+route("stray", "absent", target), "validate", "-f", "-")
		Expect(err).To(MatchError("4 errors and 0 warnings in 7 objects; skipped 1 of other kinds"))
		Expect(strings.Split(strings.TrimSpace(out), "\n")).To(ConsistOf(
			`error: <stdin>: ModelRoute default/typo: spec.targets[0].modl: unknown field; did you mean "model"?`,
			HavePrefix("error: <stdin>: ModelRoute default/second: spec.models"),
			HavePrefix("error: <stdin>: ModelRoute default/lost: spec.targets[0].backend: "),
			HavePrefix("error: <stdin>: ModelRoute default/stray: spec.gatewayRef: ")))
	})

	It("does not blame a route for its gateway's error", func() {
		out, err := run(object("ModelGateway", "main", "")+route("a", "main", target)+route("stray", "absent", target), "validate", "-f", "-")
		Expect(err).To(MatchError(HavePrefix("2 errors and 0 warnings in 3 objects; 1 cannot be compiled")))
		Expect(out).To(And(ContainSubstring("spec.region"), ContainSubstring("default/stray"), Not(ContainSubstring("default/a:"))))
	})

	It("shows warnings without failing", func() {
		Expect(run(gateway+route("a", "main", target+", contextManagement: {compaction: {}}"), "validate", "-f", "-")).To(And(
			ContainSubstring("warning: <stdin>: ModelRoute default/a: spec.contextManagement.compaction: "), ContainSubstring("Valid: 0 errors")))
	})

	It("warns of an empty input, as a failed export leaves", func() {
		Expect(run("", "validate", "-f", "-", "../../config/samples")).To(HavePrefix("warning: <stdin>: is empty\nValid"))
	})

	It("puts objects with no namespace in the one given", func() {
		text := object("ModelGateway", "main, namespace: llm", "region: us-east-1") + route("a", "main", target)
		out, err := run(text, "validate", "-f", "-")
		Expect(err).To(HaveOccurred())
		Expect(out).To(ContainSubstring("default/main does not exist"))
		Expect(run(text, "validate", "-n", "llm", "-f", "-")).To(HavePrefix("Valid"))
	})

	It("reads a pipe, as a shell's process substitution gives", func() {
		out, in, err := os.Pipe()
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(out.Close)
		Expect(in.WriteString(gateway)).Error().NotTo(HaveOccurred())
		Expect(in.Close()).To(Succeed())
		Expect(run("", "validate", "-f", fmt.Sprint("/dev/fd/", out.Fd()))).To(HaveSuffix("in 1 object\n"))
	})

	DescribeTable("fails with the cause",
		func(stdin, line, message string) {
			_, err := run(stdin, strings.Fields(line)...)
			Expect(err).To(MatchError(ContainSubstring(message)))
		},
		Entry("a pipeline that printed nothing", "", "validate -f -", "no Outcrop object"),
		Entry("only other kinds", secret, "validate -f -", "no Outcrop object, and 1 of other kinds"),
		Entry("no paths", gateway, "validate", "with -f"),
		Entry("a bad namespace", gateway, "validate -n A -f -", "--namespace"),
		Entry("serve, which cannot watch standard input", gateway, "serve -f -", "save the input to a file"),
		Entry("render, with one standard input for two things", gateway, "render -f - -", "not both"),
	)
})
