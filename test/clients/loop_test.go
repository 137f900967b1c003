//go:build e2e

package clients

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// gpt is a model that only Mantle serves.
const gpt = "openai.gpt-5.5"

// oneRoute serves one name.
func oneRoute(name, target string) *Stack {
	return routeWith(fmt.Sprintf("models: [%q], targets: [{%s}]", name, target))
}

// routeWith has learning off, so that only the catalogue can prevent a 400.
func routeWith(spec string) *Stack {
	return Start(Setup{Simulator: bedrocksim.Options{Doubtful: true, Obedient: true}, Objects: []string{
		Object("ThinkingPolicy", "no-learning", "learn: false"),
		Route("only", spec),
	}})
}

// secretFile writes a file whose content can reach a reply only by way of a tool.
func secretFile() (path, content string) {
	GinkgoHelper()
	dir, err := filepath.EvalSymlinks(GinkgoT().TempDir())
	Expect(err).NotTo(HaveOccurred())
	path, content = filepath.Join(dir, "hello.txt"), rand.Text()
	Expect(os.WriteFile(path, []byte(content+"\n"), 0o600)).To(Succeed())
	return path, content
}

// expectNo400 looks at what the gateway answered, since a client may hide a 400 by repairing its request.
func expectNo400(stack *Stack) {
	GinkgoHelper()
	answers := gjson.GetBytes(stack.Log.Contents(), `..#(msg=="request")#`)
	for _, answer := range answers.Array() {
		GinkgoWriter.Println(answer.Get("[status,model,changes,detail]"))
	}
	Expect(answers.Get("#.status").Value()).To(And(ContainElement(200.0), Not(ContainElement(400.0))))
	Expect(answers.Get(`#(status==404)#.route`).Value()).NotTo(ContainElement(Not(BeEmpty())), "a 404 for a routed model")
}

// carrier is the one request that took a tool's result to Bedrock.
func carrier(stack *Stack, content string) bedrocksim.Request {
	GinkgoHelper()
	var carriers []bedrocksim.Request
	for _, request := range stack.Simulator.Requests() {
		if strings.Contains(string(request.Body), content) {
			carriers = append(carriers, request)
		}
	}
	Expect(len(carriers)).To(Equal(1), "requests that held the tool's result")
	Expect(carriers[0].Status).To(Equal(http.StatusOK))
	return carriers[0]
}

// expectSignedThinking is given an accepted request. The simulator verifies each signature, so the block is intact.
func expectSignedThinking(request bedrocksim.Request) {
	GinkgoHelper()
	blocks := gjson.GetBytes(request.Body, `messages.#(role=="assistant").content`)
	Expect(blocks.Get("0.signature").Str+blocks.Get("0.reasoningContent.reasoningText.signature").Str).
		NotTo(BeEmpty(), "no signed thinking block opens %s", blocks)
}

// expectGPTReasoning checks that the model got its reasoning back from the client, and not from Bedrock's store.
func expectGPTReasoning(request bedrocksim.Request) {
	GinkgoHelper()
	expectMantleCall(request, gpt, "/openai/v1/responses")
	Expect(gjson.GetBytes(request.Body, `input.#(type=="reasoning").encrypted_content`).Str).NotTo(BeEmpty())
	Expect(gjson.GetBytes(request.Body, "store").Raw).To(Equal("false"))
}

// refused lists the calls to which Bedrock answered with an error.
func refused(stack *Stack) (calls []string) {
	for _, request := range stack.Simulator.Requests() {
		if request.Status >= http.StatusBadRequest {
			calls = append(calls, fmt.Sprint(request.Status, " ", request.Path))
		}
	}
	return calls
}

func expectCall(request bedrocksim.Request, id, operation string) {
	GinkgoHelper()
	Expect(strings.ReplaceAll(request.Path, "%3A", ":")).To(Equal("/model/" + id + "/" + operation))
}

func expectMantleCall(request bedrocksim.Request, id, path string) {
	GinkgoHelper()
	Expect(request.Path).To(Equal("/mantle" + path))
	Expect(gjson.GetBytes(request.Body, "model").Str).To(Equal(id))
}
