package cli

import (
	"io"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("outcrop key new --gateway", func() {
	It("refers to a gateway in another namespace", func() {
		text, _ := mintKey("bot", "-n", "team-a", "--gateway", "llm/shared")
		Expect(text).To(And(ContainSubstring("  name: bot\n  namespace: team-a\n"), ContainSubstring("    name: shared\n    namespace: llm\n")))
	})

	DescribeTable("refuses a malformed name", func(ctx SpecContext, gateway string) {
		Expect(execute(ctx, io.Discard, io.Discard, "key", "new", "bot", "--gateway", gateway)).To(MatchError(ContainSubstring("NAMESPACE/NAME")))
	}, Entry(nil, "/main"), Entry(nil, "llm/"), Entry(nil, "a/b/c"))
})
