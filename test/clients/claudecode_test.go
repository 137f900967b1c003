//go:build e2e

package clients

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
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
	mantleMode    mode = "Mantle"
)

func (m mode) env(url string) []string {
	switch m {
	case bedrockMode:
		return []string{"CLAUDE_CODE_USE_BEDROCK=1", "ANTHROPIC_BEDROCK_BASE_URL=" + url, "AWS_REGION=us-east-1", "AWS_BEARER_TOKEN_BEDROCK=" + Key}
	case mantleMode:
		return []string{"CLAUDE_CODE_USE_MANTLE=1", "ANTHROPIC_BEDROCK_MANTLE_BASE_URL=" + url, "AWS_REGION=us-east-1", "AWS_BEARER_TOKEN_BEDROCK=" + Key}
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

// readFile has Claude Code read a file, and returns the request that took the file to Bedrock.
func readFile(ctx context.Context, stack *Stack, release claudecode.Release, m mode, model string) bedrocksim.Request {
	GinkgoHelper()
	path, content := secretFile()
	run := claudecode.Run{Bin: "../../bin", Release: release, Dir: filepath.Dir(path), Model: model, Prompt: "Read " + path, Env: m.env(stack.URL)}
	if release == claudecode.Old {
		run.Env = append(run.Env, "MAX_THINKING_TOKENS=8000") // it does not think otherwise
	}

	result, err := run.Do(ctx)

	expectNo400(stack)
	Expect(err).NotTo(HaveOccurred())
	Expect(result.IsError).To(BeFalse(), result.Text)
	Expect(result.Text).To(ContainSubstring(content))
	return carrier(stack, content)
}

// completeLoop is readFile on Claude, which must get its thinking back.
func completeLoop(ctx context.Context, stack *Stack, release claudecode.Release, m mode, model string) bedrocksim.Request {
	GinkgoHelper()
	request := readFile(ctx, stack, release, m, model)
	expectSignedThinking(request)
	return request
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

var _ = DescribeTableSubtree("Current Claude Code in Mantle mode completes the loop without a 400", func(name, target, id string) {
	run := func(ctx context.Context, choice string) bedrocksim.Request {
		GinkgoHelper()
		stack := oneRoute(name, "model: "+target+", "+choice)
		request := completeLoop(ctx, stack, claudecode.Current, mantleMode, name)
		Expect(refused(stack)).To(BeEmpty())
		return request
	}
	It("to Mantle", func(ctx SpecContext) {
		expectMantleCall(run(ctx, "endpoint: Mantle"), target, "/anthropic/v1/messages")
	}, SpecTimeout(time.Minute))
	It("to InvokeModel", func(ctx SpecContext) {
		expectCall(run(ctx, "inferenceProfile: us"), id, "invoke-with-response-stream")
	}, SpecTimeout(time.Minute))
},
	EntryDescription("on %[1]s"),
	Entry(nil, "anthropic.claude-opus-4-7", "anthropic.claude-opus-4-7", claudeModels[1].id),
	Entry(nil, "team-fast", "anthropic.claude-haiku-4-5", claudeModels[3].id),
)

var _ = DescribeTable("Current Claude Code completes the loop on a GPT model, without a 400",
	func(ctx SpecContext, m mode) {
		stack := oneRoute("gpt-5.5", "model: "+gpt)

		request := readFile(ctx, stack, claudecode.Current, m, "gpt-5.5")

		expectGPTReasoning(request)
		Expect(refused(stack)).To(BeEmpty())
	},
	EntryDescription("in %s mode"),
	Entry(nil, anthropicMode, SpecTimeout(time.Minute)),
	Entry(nil, bedrockMode, SpecTimeout(time.Minute)),
	Entry(nil, mantleMode, SpecTimeout(time.Minute)),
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
