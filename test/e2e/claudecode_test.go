//go:build e2e

package e2e

import (
	"crypto/rand"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/test/internal/claudecode"
)

var _ = Describe("Claude Code 2.0.77 with a thinking budget on Opus 4.7", func() {
	var (
		claude claudecode.Run
		// content can reach the reply only by way of the Read tool.
		content string
	)

	BeforeEach(func() {
		dir, err := filepath.EvalSymlinks(GinkgoT().TempDir())
		Expect(err).NotTo(HaveOccurred())
		path := filepath.Join(dir, "hello.txt")
		content = rand.Text()
		Expect(os.WriteFile(path, []byte(content+"\n"), 0o600)).To(Succeed())
		claude = claudecode.Run{
			Bin: "../../bin", Release: claudecode.Old, Dir: dir, Prompt: "Read " + path,
			Env: []string{"MAX_THINKING_TOKENS=" + strconv.Itoa(legacyBudget)},
		}
	})

	It("dies on the 400 when it calls Bedrock directly", func(ctx SpecContext) {
		claude.Model = "us.anthropic." + opus
		claude.Env = append(claude.Env,
			"CLAUDE_CODE_USE_BEDROCK=1", "ANTHROPIC_BEDROCK_BASE_URL="+simulatorURL, "AWS_REGION=us-east-1",
			"AWS_ACCESS_KEY_ID=AKIDSIMULATED", "AWS_SECRET_ACCESS_KEY=simulated-secret")

		result, err := claude.Do(ctx)

		Expect(err).NotTo(HaveOccurred())
		GinkgoWriter.Println(result.Text)
		Expect(result.IsError).To(BeTrue())
		Expect(result.Text).To(And(ContainSubstring("400"), ContainSubstring("thinking.type.enabled")))
		Expect(simulatorStats().ByStatus).To(HaveKey(http.StatusBadRequest))
	}, SpecTimeout(3*time.Minute))

	It("completes a tool loop through Outcrop", func(ctx SpecContext) {
		claude.Model = opus
		claude.Env = append(claude.Env,
			"ANTHROPIC_BASE_URL="+forward("service/main-gateway", 8080), "ANTHROPIC_API_KEY="+clientKey)

		result, err := claude.Do(ctx)

		Expect(err).NotTo(HaveOccurred())
		GinkgoWriter.Println(result.Text)
		Expect(result.IsError).To(BeFalse())
		Expect(result.Text).To(ContainSubstring(content))
		Expect(result.Turns).To(BeNumerically(">=", 2))
		Expect(simulatorStats().ByStatus).NotTo(HaveKey(http.StatusBadRequest))
	}, SpecTimeout(3*time.Minute))
})
