package gateway_test

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// Prompt caches and thinking signatures bind to these bytes, so a release that changes them disturbs conversations
// under way. OUTCROP_UPDATE_GOLDEN=1 writes the files afresh.
var _ = DescribeTableSubtree("Equal input gives equal upstream bytes in every release", func(caller, path string) {
	for _, protocol := range everyProtocol {
		It("over "+protocol, func() {
			dir := filepath.Join("testdata", "golden")
			request, err := os.ReadFile(filepath.Join(dir, caller+".json"))
			Expect(err).NotTo(HaveOccurred())
			rendering, err := offlineRender(protocol, path, string(request))
			Expect(err).NotTo(HaveOccurred())
			Expect(rendering.Protocol).To(Equal(protocol))

			golden := filepath.Join(dir, caller+"-to-"+protocol+".golden")
			if os.Getenv("OUTCROP_UPDATE_GOLDEN") == "1" {
				Expect(os.WriteFile(golden, rendering.Body, 0o644)).To(Succeed())
			}
			want, err := os.ReadFile(golden)
			Expect(err).NotTo(HaveOccurred())
			Expect(string(rendering.Body)).To(Equal(string(want)))
		})
	}
},
	Entry("from Messages", "messages", messagesPath),
	Entry("from Converse", "converse", "/model/"+offlineClaude+"/converse"),
	Entry("from Chat Completions", "chat", "/v1/chat/completions"),
	Entry("from Responses", "responses", "/v1/responses"),
)
