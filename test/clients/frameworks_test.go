//go:build e2e

package clients

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("The Vercel AI SDK and LangChain hold two turns, call a tool and get structured output", func() {
	for _, family := range Families {
		It("on "+family.Name, func(ctx SpecContext) {
			stack := routeWith(fmt.Sprintf("models: [%q], targets: [{}], allowDowngrade: true", family.Model))
			cmd := exec.CommandContext(ctx, "node", "testdata/frameworks.mjs", stack.URL, Key, family.Model)
			for _, framework := range Frameworks {
				cmd.Args = append(cmd.Args, framework.Name)
			}
			cmd.Env = []string{"HOME=" + GinkgoT().TempDir(), "AWS_EC2_METADATA_DISABLED=true", "NODE_PATH=" + filepath.Join(installed("frameworks"), "node_modules")}
			cmd.Stderr = GinkgoWriter

			out, err := cmd.Output()

			Expect(err).NotTo(HaveOccurred())
			GinkgoWriter.Println(string(out))
			expectNo400(stack)
			Expect(refused(stack)).To(BeEmpty())
			for _, framework := range Frameworks {
				got := gjson.GetBytes(out, framework.Name)
				Expect(got.Get("error").Str).To(BeEmpty(), framework.Name)
				Expect(got.Get("first").Str).To(Equal("The tool returned: fog in Quito"), framework.Name)
				Expect(got.Get("second").Str).To(HavePrefix("Simulated reply"), framework.Name)
				Expect(got.Get("output.place").Str).NotTo(BeEmpty(), framework.Name)
				Expect(got.Get("output.stars").Type).To(Equal(gjson.Number), framework.Name)
			}
		}, SpecTimeout(3*time.Minute))
	}
})
