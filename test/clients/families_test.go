//go:build e2e

package clients

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
	"github.com/outcrop-dev/outcrop/test/internal/claudecode"
)

// pngInBase64 is how every PNG file starts.
const pngInBase64 = "iVBORw0KGgo"

func imageFile() string {
	GinkgoHelper()
	dir, err := filepath.EvalSymlinks(GinkgoT().TempDir())
	Expect(err).NotTo(HaveOccurred())
	var data bytes.Buffer
	Expect(png.Encode(&data, image.NewGray(image.Rect(0, 0, 32, 32)))).To(Succeed())
	path := filepath.Join(dir, "square.png")
	Expect(os.WriteFile(path, data.Bytes(), 0o600)).To(Succeed())
	return path
}

func expectImageLoop(stack *Stack, family Family, answer string) {
	GinkgoHelper()
	expectNo400(stack)
	Expect(refused(stack)).To(BeEmpty())
	Expect(answer).To(MatchRegexp("The tool returned|Simulated reply"))
	Expect(len(stack.Simulator.Requests())).To(BeNumerically(">=", 2))
	if family.SeesImages {
		carrier(stack, pngInBase64)
	} else {
		Expect(string(stack.Sent().Body)).NotTo(ContainSubstring(pngInBase64))
		Eventually(func() string { return string(stack.Log.Contents()) }).Should(MatchRegexp(`dropped=[\w.]*image`), "the loss is disclosed")
	}
}

var _ = Describe("A tool loop with an image in its result is finished", func() {
	for _, family := range Families {
		start := func() *Stack { return oneRoute("team-model", fmt.Sprintf("model: %q", family.Model)) }

		It("by Claude Code on "+family.Name, func(ctx SpecContext) {
			stack, path := start(), imageFile()
			run := claudecode.Run{
				Bin: "../../bin", Release: claudecode.Current, Dir: filepath.Dir(path), Model: "team-model", Prompt: "Read " + path, Env: anthropicMode.env(stack.URL),
			}
			result, err := run.Do(ctx)
			Expect(err).NotTo(HaveOccurred())
			Expect(result.IsError).To(BeFalse(), result.Text)
			expectImageLoop(stack, family, result.Text)
		}, SpecTimeout(2*time.Minute))

		It("by Codex on "+family.Name, func(ctx SpecContext) {
			stack, path := start(), imageFile()
			answer := codexCall(ctx, stack, "team-model", filepath.Dir(path), "view_image", fmt.Sprintf(`{"path":%q}`, path))
			expectImageLoop(stack, family, answer)
		}, SpecTimeout(2*time.Minute))
	}
})
