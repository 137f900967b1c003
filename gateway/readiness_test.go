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

var _ = Describe("A new pod that lacks one backend's Secret", func() {
	const backends = "backends: [{name: second, region: us-east-1, endpoints: {runtime: $UPSTREAM}, credentialsSecretRef: {name: mistyped}}]"
	var (
		working = Route("working", "models: [working], targets: [{model: us.anthropic.claude-opus-4-7}]")
		broken  = Route("broken", "models: [broken], targets: [{model: us.anthropic.claude-opus-4-7, backend: second}]")
	)

	It("is ready, serves its other backends, and names the Secret", func() {
		stack := Start(Setup{Gateway: backends, Objects: []string{working, broken}, Options: gateway.Options{SecretsDir: GinkgoT().TempDir()}})
		Expect(stack.Admin("/readyz").Status).To(Equal(200))
		Expect(stack.Post(messagesPath, ask("working", "hi", "")).Status).To(Equal(200))
		Expect(stack.Post(messagesPath, ask("broken", "hi", "")).Status).To(Equal(500))
		Expect(stack.Admin("/policy").Get("secretError")).To(ContainSubstring(`"mistyped"`))
	})

	It("holds up the rollout while no route could work, until the Secret comes", func() {
		dir := GinkgoT().TempDir()
		stack := Start(Setup{Gateway: backends, Objects: []string{broken}, Options: gateway.Options{SecretsDir: dir}})
		Expect(stack.Admin("/readyz").Status).To(Equal(503))
		Expect(os.CopyFS(dir, fstest.MapFS{
			"mistyped/AWS_ACCESS_KEY_ID":     {Data: []byte(bedrocksim.AccessKeyID)},
			"mistyped/AWS_SECRET_ACCESS_KEY": {Data: []byte(bedrocksim.SecretAccessKey)},
		})).To(Succeed())
		Expect(stack.Admin("/readyz").Status).To(Equal(200))
	})
})
