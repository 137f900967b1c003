package gateway_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing/fstest"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/gateway"
	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("Client keys", func() {
	var stack *Stack
	objects := []string{
		Route("claude", `models: ["claude-*"], targets: [{inferenceProfile: us}]`),
		Route("coder", `models: [Coder], targets: [{model: us.anthropic.claude-opus-4-7}]`),
		ClientKey("narrow", "narrow-key", `models: ["claude-haiku-*", CODER]`),
		ClientKey("old", "old-key", `expiresAt: "2020-01-01T00:00:00Z"`),
	}
	BeforeEach(func() { stack = Start(Setup{Objects: objects}) })

	DescribeTable("decide who gets in",
		func(model string, status int, headers ...string) {
			reply := stack.Post(messagesPath, ask(model, "hi", ""), headers...)
			Expect(reply.Status).To(Equal(status), reply.Body)
			if status == 401 {
				Expect(reply.Header.Get("X-Should-Retry")).To(Equal("false"))
			}
		},
		Entry("no key", "coder", 401, "X-Api-Key:"),
		Entry("an unknown key", "coder", 401, "X-Api-Key: other"),
		Entry("an expired key", "coder", 401, "X-Api-Key: old-key"),
		Entry("x-api-key", "coder", 200, "X-Api-Key: narrow-key"),
		Entry("a bearer token", "CODER", 200, "Authorization: bearer narrow-key"),
		Entry("one good key of two", "coder", 200, "Authorization: Bearer other", "X-Api-Key: narrow-key"),
		Entry("a model outside the key's list", "claude-opus-4-7", 403, "X-Api-Key: narrow-key"),
	)

	It("are not needed once the gateway allows anonymous callers", func() {
		stack.Apply("allowAnonymous: true", objects...)
		Expect(stack.Post(messagesPath, ask("coder", "hi", ""), "X-Api-Key: placeholder").Status).To(Equal(200))
	})

	It("get an error that names a broken route, and not a wider pattern's reply", func() {
		stack.Apply("", append(objects, Route("eu", "models: [claude-opus-4-7], targets: [{backend: mistyped}]"))...)
		Expect(stack.Post(messagesPath, ask("claude-opus-4-7", "hi", ""))).To(refusedNaming("ModelRoute default/eu"))
		Expect(stack.Simulator.Requests()).To(BeEmpty())
	})

	It("do not hide that a model is unknown", func() {
		reply := stack.Post(messagesPath, ask("gpt-9", "hi", ""))
		Expect(reply.Status).To(Equal(404))
		Expect(reply.Get("error.message")).To(ContainSubstring(`"gpt-9"`))
	})

	It("limit GET /v1/models, which the SDK can page through", func(ctx SpecContext) {
		Expect(stack.Get("/v1/models", "X-Api-Key: narrow-key").Get("data.#.id")).To(Equal(`["claude-haiku-4-5","claude-haiku-5-5","coder"]`))

		var names []string
		pager := anthropicClient(stack).Models.ListAutoPaging(ctx, anthropic.ModelListParams{Limit: anthropic.Int(5)})
		for pager.Next() {
			names = append(names, pager.Current().ID)
		}
		Expect(pager.Err()).NotTo(HaveOccurred())
		Expect(names).To(HaveLen(len(stack.Get("/v1/models").List("data"))))
		Expect(slices.DeleteFunc(names, func(name string) bool {
			return retired.MatchString(name) || stack.Post(messagesPath, ask(name, "hi", "")).Status == 200
		})).To(BeEmpty(), "these are listed and not served")
	})
})

var _ = Describe("AWS credentials", func() {
	others := bedrocksim.Options{Credentials: map[string]string{"AKID1": "secret-1", "AKID2": "secret-2"}}

	It("come from the referenced Secret, whatever the environment holds", func() {
		dir := GinkgoT().TempDir()
		Expect(os.Mkdir(filepath.Join(dir, "aws"), 0o700)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(dir, "aws", "AWS_ACCESS_KEY_ID"), []byte("AKID1\n"), 0o600)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(dir, "aws", "AWS_SECRET_ACCESS_KEY"), []byte("secret-1\r\n"), 0o600)).To(Succeed())
		stack := Start(Setup{Gateway: "credentialsSecretRef: {name: aws}", Simulator: others, Options: gateway.Options{SecretsDir: dir}})
		Expect(stack.Post(messagesPath, ask("claude-opus-4-7", "hi", "")).Status).To(Equal(200))
		Expect(stack.Sent().AccessKeyID).To(Equal("AKID1"))
	})

	It("do not hold up other edits while a Secret cannot be read, and are taken up once it can", func() {
		dir := GinkgoT().TempDir()
		stack := Start(Setup{Simulator: others, Options: gateway.Options{SecretsDir: dir}})
		Expect(stack.Admin("/readyz").Status).To(Equal(200))
		stack.Apply("credentialsSecretRef: {name: aws}", Route("new", "models: [new], targets: [{model: us.anthropic.claude-opus-4-7}]"))
		Expect(stack.Post(messagesPath, ask("new", "hi", "")).Status).To(Equal(200))
		Expect(stack.Sent().AccessKeyID).To(Equal(bedrocksim.AccessKeyID))
		Expect(stack.Admin("/policy").Get("secretError")).To(ContainSubstring(`Secret "aws"`))
		Expect(stack.Admin("/readyz").Status).To(Equal(200))

		Expect(os.CopyFS(dir, fstest.MapFS{
			"aws/AWS_ACCESS_KEY_ID": {Data: []byte("AKID1")}, "aws/AWS_SECRET_ACCESS_KEY": {Data: []byte("secret-1")},
		})).To(Succeed())
		Expect(stack.Post(messagesPath, ask("new", "hi", "")).Status).To(Equal(200))
		Expect(stack.Sent().AccessKeyID).To(Equal("AKID1"))
		Expect(stack.Admin("/policy").Get("secretError")).To(BeEmpty())
	})

	It("keep a new pod unready while its Secret cannot be read", func() {
		stack := Start(Setup{Gateway: "credentialsSecretRef: {name: aws}", Options: gateway.Options{SecretsDir: GinkgoT().TempDir()}})
		Expect(stack.Admin("/readyz").Status).To(Equal(503))
		Expect(stack.Post(messagesPath, ask("claude-opus-4-7", "hi", "")).Status).To(Equal(500))
		Expect(stack.Simulator.Requests()).To(BeEmpty(), "the environment's keys must not stand in")
	})

	It("are renewed before they expire under Pod Identity, with the token file read again", func() {
		token := filepath.Join(GinkgoT().TempDir(), "token")
		var issued atomic.Int32
		agent := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			// The first credentials are still valid, but close to their end.
			n, life := r.Header.Get("Authorization"), time.Hour
			if issued.Add(1) == 1 {
				life = time.Minute
			}
			fmt.Fprintf(w, `{"AccessKeyId":"AKID%s","SecretAccessKey":"secret-%s","Token":"t","Expiration":%q}`,
				n, n, time.Now().Add(life).Format(time.RFC3339))
		}))
		DeferCleanup(agent.Close)
		stack := Start(Setup{Simulator: others, Env: map[string]string{
			"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": "",
			"AWS_CONTAINER_CREDENTIALS_FULL_URI": agent.URL, "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE": token,
		}})
		for _, n := range []string{"1", "2", "2"} {
			Expect(os.WriteFile(token, []byte(n), 0o600)).To(Succeed())
			Expect(stack.Post(messagesPath, ask("claude-opus-4-7", "hi", "")).Status).To(Equal(200))
			Expect(stack.Sent().AccessKeyID).To(Equal("AKID" + n))
			stack.Apply("")
		}
		Expect(issued.Load()).To(BeEquivalentTo(2), "a policy edit must not fetch credentials again")
	})

	It("stay in use while they are valid, if their early renewal fails", func() {
		var asked atomic.Int32
		agent := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if asked.Add(1) > 1 {
				w.WriteHeader(http.StatusForbidden)
				return
			}
			fmt.Fprintf(w, `{"AccessKeyId":"AKID1","SecretAccessKey":"secret-1","Token":"t","Expiration":%q}`, time.Now().Add(3*time.Minute).Format(time.RFC3339))
		}))
		DeferCleanup(agent.Close)
		stack := Start(Setup{Simulator: others, Env: map[string]string{
			"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": "", "AWS_CONTAINER_CREDENTIALS_FULL_URI": agent.URL,
		}})
		for range 2 {
			Expect(stack.Post(messagesPath, ask("claude-opus-4-7", "hi", "")).Status).To(Equal(200))
		}
		Expect(asked.Load()).To(BeNumerically(">", 1))
	})

	It("are not mistaken for the caller's key when Bedrock refuses them", func() {
		stack := Start(Setup{Env: map[string]string{"AWS_ACCESS_KEY_ID": "AKIDUNKNOWN"}})
		reply := stack.Post(messagesPath, ask("claude-opus-4-7", "hi", ""))
		Expect(reply.Status).To(Equal(500))
		Expect(reply.Get("error.message")).To(And(ContainSubstring("not your key"), ContainSubstring("security token included in the request is invalid")))
	})

	It("keep their account id from the caller, and give it to the log", func() {
		stack := Start(Setup{})
		stack.Simulator.Inject(bedrocksim.FaultDenied)
		reply := stack.Post(messagesPath, ask("claude-opus-4-7", "hi", ""))
		Expect(reply.Status).To(Equal(403))
		Expect(reply.Get("error.message")).To(And(ContainSubstring("not authorized"), Not(MatchRegexp(`\d{12}`))))
		Eventually(stack.Log.Contents).Should(MatchRegexp(`:\d{12}:`))
	})
})
