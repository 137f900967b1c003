package cli

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"
)

func outputAs(program string, args ...string) string {
	GinkgoHelper()
	var stdout bytes.Buffer
	root := Command(program, args...)
	root.SetOut(&stdout)
	root.SetErr(io.Discard)
	Expect(root.Execute()).To(Succeed())
	return stdout.String()
}

var _ = Describe("completion", func() {
	DescribeTable("offers the same through a shell and through kubectl's hook",
		func(line, want string) {
			args := strings.Split(line, " ")
			Expect(outputAs("outcrop", append([]string{"__complete"}, args...)...)).To(HavePrefix(want))
			Expect(outputAs("/usr/bin/kubectl_complete-outcrop", args...)).To(HavePrefix(want))
		},
		func(line, _ string) string { return line },
		Entry(nil, "sta", "status\t"),
		Entry(nil, "status -o ", "text\njson\n:4"),
		Entry(nil, "serve -f ", "yaml\nyml\njson\n:8"),
		Entry(nil, "serve --secrets-dir ", ":16"),
		Entry(nil, "render --path ", "/v1/messages\n"),
		Entry(nil, "key new a --gateway ", ":4"),
	)

	It("offers the kubeconfig's contexts", func() {
		kubeconfig := filepath.Join(GinkgoT().TempDir(), "config")
		Expect(os.WriteFile(kubeconfig, []byte("contexts: [{name: prod, context: {}}, {name: dev, context: {}}]"), 0o600)).To(Succeed())
		Expect(outputAs("outcrop", "__complete", "status", "--kubeconfig", kubeconfig, "--context", "")).To(Equal("dev\nprod\n:4\n"))
	})
})

var _ = Describe("kubectl outcrop", func() {
	It("goes by that name in the usage and examples of every command", func() {
		walk(Command("/bin/kubectl-outcrop"), func(cmd *cobra.Command) {
			Expect(cmd.CommandPath()).To(HavePrefix("kubectl outcrop"))
			Expect(cmd.Example).To(ContainSubstring(cmd.CommandPath()))
			Expect(cmd.Example).NotTo(MatchRegexp(`(?m)^\s*outcrop |kubectl kubectl`))
		})
		Expect(outputAs("kubectl-outcrop.exe", "status", "--help")).To(ContainSubstring("Usage:\n  kubectl outcrop status [flags]"))
	})
})
