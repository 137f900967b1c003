package cli

import (
	"io"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"
)

var _ = Describe("The command line", func() {
	printed := func(program string, args ...string) string {
		var out strings.Builder
		cmd := Command(program, args...)
		cmd.SetOut(&out)
		cmd.SetErr(io.Discard)
		Expect(cmd.Execute()).To(Succeed())
		return out.String()
	}

	It("has an example in every command's help", func() {
		walk(Command("outcrop"), func(cmd *cobra.Command) { Expect(cmd.Example).To(ContainSubstring("outcrop "), cmd.CommandPath()) })
	})

	It("speaks as kubectl's plugin under that name", func() {
		Expect(printed("/bin/kubectl-outcrop", "status", "--help")).To(ContainSubstring("\n  kubectl outcrop status -n llm"))
	})

	It("completes commands and flag values, for a shell and for kubectl", func() {
		Expect(printed("outcrop", cobra.ShellCompRequestCmd, "render", "--path", "")).To(ContainSubstring("/v1/responses\n"))
		Expect(printed("kubectl_complete-outcrop", "status", "-o", "")).To(HavePrefix("text\njson\n"))
	})
})
