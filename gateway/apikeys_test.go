package gateway_test

import (
	"os"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/gateway"
	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("A Bedrock API key", func() {
	stray := map[string]string{"AWS_BEARER_TOKEN_BEDROCK": "stray-key"}
	account := bedrocksim.Options{APIKeys: []string{"mounted-key", "stray-key"}}
	expectIdentity := func(stack *Stack, apiKey, accessKey string) {
		GinkgoHelper()
		for _, model := range []string{sonnet46, nova, mantleGPT, "anthropic.claude-mythos-preview"} {
			served(stack, messagesPath, ask(model, "hi", ""), "X-Api-Key: "+Key)
			Expect([]string{stack.Sent().APIKey, stack.Sent().AccessKeyID}).To(Equal([]string{apiKey, accessKey}), model)
		}
	}
	mounted := func(key string) *Stack {
		dir := GinkgoT().TempDir()
		Expect(os.CopyFS(dir, fstest.MapFS{"key/AWS_BEARER_TOKEN_BEDROCK": {Data: []byte(key)}})).To(Succeed())
		return Start(Setup{Gateway: "apiKeySecretRef: {name: key}", Objects: []string{routeVia("Auto", "")},
			Simulator: account, Env: stray, Options: gateway.Options{SecretsDir: dir}})
	}

	It("from a Secret replaces the signature on both endpoints", func() { expectIdentity(mounted("mounted-key\n"), "mounted-key", "") })

	It("in the environment changes nothing", func() {
		expectIdentity(Start(Setup{Objects: []string{routeVia("Auto", "")}, Simulator: account, Env: stray}), "", bedrocksim.AccessKeyID)
	})

	DescribeTable("that is refused is blamed on the gateway, and shown to nobody", func(model string) {
		stack := mounted("revoked-key")
		reply := stack.Post(chatRoute, askChat(model, "hi", ""))
		Expect(reply).To(And(HaveField("Status", 500), HaveField("Body", ContainSubstring("not your key"))))
		Expect(reply.Body + string(stack.Log.Contents()) + stack.Admin("/policy").Body).NotTo(ContainSubstring("revoked-key"))
	}, Entry("on Runtime", sonnet46), Entry("on Mantle", mantleGPT))

	It("that is blank keeps the pod unready", func() { Expect(mounted("\n").Admin("/readyz").Status).To(Equal(503)) })
})
