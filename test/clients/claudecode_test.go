//go:build e2e

package clients

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/internal/gatewaytest"
	"github.com/outcrop-dev/outcrop/test/internal/claudecode"
)

// claudeModel is a model under its three names. An alias hides from the client which model it has.
type claudeModel struct{ name, id, alias string }

var claudeModels = []claudeModel{
	{"claude-opus-5-6", "us.anthropic.claude-opus-5-6", "team-best"},
	{"claude-opus-4-7", "us.anthropic.claude-opus-4-7", "team-deep"},
	{"claude-sonnet-4-6", "us.anthropic.claude-sonnet-4-6", "team-default"},
	{"claude-haiku-4-5", "us.anthropic.claude-haiku-4-5-20251001-v1:0", "team-fast"},
}

// mode is the API that Claude Code believes it is calling.
type mode string

const (
	anthropicMode mode = "Anthropic"
	bedrockMode   mode = "Bedrock"
)

func (m mode) env(url string) []string {
	if m == bedrockMode {
		return []string{"CLAUDE_CODE_USE_BEDROCK=1", "ANTHROPIC_BEDROCK_BASE_URL=" + url, "AWS_REGION=us-east-1", "AWS_BEARER_TOKEN_BEDROCK=" + Key}
	}
	return []string{"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=" + Key}
}

func (m mode) realName(model claudeModel) string {
	if m == bedrockMode {
		return model.id
	}
	return model.name
}

// teamGateway serves the four models and no other, with learning off so that only the catalogue can prevent a 400.
//
// Whatever --model says, Claude Code also warms up or probes its own default models. Such a call for one of the four
// reaches the simulator and counts. For any other, the gateway answers 404 without calling Bedrock, and the client
// carries on.
func teamGateway(protocol string) *Stack {
	objects := []string{Object("ThinkingPolicy", "no-learning", "learn: false")}
	for _, m := range claudeModels {
		objects = append(objects, Route(m.alias,
			fmt.Sprintf(`models: ["%s*", %q, %s], targets: [{model: %[2]q, protocol: %[4]s}]`, m.name, m.id, m.alias, protocol)))
	}
	return Start(Setup{Objects: objects, Simulator: bedrocksim.Options{Doubtful: true}})
}

// completeLoop has Claude Code think and read a file, and returns the request that took the file to Bedrock.
func completeLoop(ctx context.Context, stack *Stack, release claudecode.Release, m mode, model string) bedrocksim.Request {
	GinkgoHelper()
	dir, err := filepath.EvalSymlinks(GinkgoT().TempDir())
	Expect(err).NotTo(HaveOccurred())
	// The content can reach the reply only by way of the Read tool.
	path, content := filepath.Join(dir, "hello.txt"), rand.Text()
	Expect(os.WriteFile(path, []byte(content+"\n"), 0o600)).To(Succeed())
	run := claudecode.Run{Bin: "../../bin", Release: release, Dir: dir, Model: model, Prompt: "Read " + path, Env: m.env(stack.URL)}
	if release == claudecode.Old {
		run.Env = append(run.Env, "MAX_THINKING_TOKENS=8000") // it does not think otherwise
	}

	result, err := run.Do(ctx)

	// Current Claude Code would hide a 400 by repairing its request, so look at what the gateway answered.
	answers := gjson.GetBytes(stack.Log.Contents(), `..#(msg=="request")#`)
	for _, answer := range answers.Array() {
		GinkgoWriter.Println(answer.Get("[status,model,changes,detail]"))
	}
	Expect(answers.Get("#.status").Value()).To(And(ContainElement(200.0), Not(ContainElement(400.0))))
	Expect(answers.Get(`#(status==404)#.route`).Value()).NotTo(ContainElement(Not(BeEmpty())), "a 404 for a routed model")
	Expect(err).NotTo(HaveOccurred())
	Expect(result.IsError).To(BeFalse(), result.Text)
	Expect(result.Text).To(ContainSubstring(content))

	var carriers []bedrocksim.Request
	for _, request := range stack.Simulator.Requests() {
		if strings.Contains(string(request.Body), content) {
			carriers = append(carriers, request)
		}
	}
	Expect(len(carriers)).To(Equal(1), "requests that held the tool's result")
	// The simulator verifies each signature, so a 200 means that the block came back intact.
	Expect(carriers[0].Status).To(Equal(http.StatusOK))
	blocks := gjson.GetBytes(carriers[0].Body, `messages.#(role=="assistant").content`)
	Expect(blocks.Get("0.signature").Str+blocks.Get("0.reasoningContent.reasoningText.signature").Str).
		NotTo(BeEmpty(), "no signed thinking block opens %s", blocks)
	return carriers[0]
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

var _ = DescribeTableSubtree("Claude Code completes a thinking and tool loop", func(release claudecode.Release, m mode) {
	for _, model := range claudeModels {
		for _, name := range []string{m.realName(model), model.alias} {
			It(fmt.Sprintf("on %s, called %s, without a 400", model.name, name), func(ctx SpecContext) {
				stack := teamGateway("Auto")

				expectCall(completeLoop(ctx, stack, release, m, name), model.id, "invoke-with-response-stream")

				Expect(refused(stack)).To(BeEmpty())
			}, SpecTimeout(time.Minute))
		}
	}
},
	EntryDescription("as %s in %s mode"),
	Entry(nil, claudecode.Current, anthropicMode),
	Entry(nil, claudecode.Current, bedrockMode),
	Entry(nil, claudecode.Old, anthropicMode),
	Entry(nil, claudecode.Old, bedrockMode),
)

var _ = DescribeTable("Current Claude Code completes the loop on a Converse route, without a 400",
	func(ctx SpecContext, m mode, name string, model claudeModel) {
		stack := teamGateway("Converse")

		expectCall(completeLoop(ctx, stack, claudecode.Current, m, name), model.id, "converse-stream")

		Expect(refused(stack)).To(BeEmpty())
	},
	func(m mode, name string, _ claudeModel) string { return fmt.Sprintf("in %s mode, on %s", m, name) },
	Entry(nil, anthropicMode, "claude-opus-5-6", claudeModels[0], SpecTimeout(time.Minute)),
	Entry(nil, bedrockMode, "team-deep", claudeModels[1], SpecTimeout(time.Minute)),
	Entry(nil, anthropicMode, "team-fast", claudeModels[3], SpecTimeout(time.Minute)),
)

var _ = DescribeTable("A model that only Bedrock knows works with no edit",
	func(ctx SpecContext, release claudecode.Release, m mode, rejections int) {
		model := claudeModel{name: "claude-opus-9", id: "us.anthropic.claude-opus-9"}
		stack := Start(Setup{
			Objects:   []string{Route("opus", `models: ["claude-opus-*", "us.anthropic.claude-opus-*"], targets: [{inferenceProfile: us}]`)},
			Simulator: bedrocksim.Options{Models: map[string]string{"anthropic." + model.name: "anthropic.claude-opus-5-6"}},
		})

		By("hiding from the client any rejection that teaches the gateway")
		expectCall(completeLoop(ctx, stack, release, m, m.realName(model)), model.id, "invoke-with-response-stream")
		Expect(refused(stack)).To(HaveLen(rejections))

		By("needing no second lesson")
		stack.Simulator.Reset()
		completeLoop(ctx, stack, release, m, m.realName(model))
		Expect(refused(stack)).To(BeEmpty())
	},
	EntryDescription("for %s in %s mode (rejections: %d)"),
	// Only in this case does the client guess adaptive thinking for a name that it does not know.
	Entry(nil, claudecode.Current, anthropicMode, 0, SpecTimeout(time.Minute)),
	Entry(nil, claudecode.Current, bedrockMode, 1, SpecTimeout(time.Minute)),
	Entry(nil, claudecode.Old, anthropicMode, 1, SpecTimeout(time.Minute)),
	Entry(nil, claudecode.Old, bedrockMode, 1, SpecTimeout(time.Minute)),
)
