package bedrocksim_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
)

const (
	apiKey = "simulated-key"
	mantle = "bedrock-mantle"

	mantleOSS = "openai.gpt-oss-120b"
	gpt55     = "openai.gpt-5.5"
	gpt56     = "us.openai.gpt-5.6-sol"
	qwen      = "qwen.qwen3-32b"

	messagesPath  = "/anthropic/v1/messages"
	responsesPath = "/openai/v1/responses"
	chatPath      = "/openai/v1/chat/completions"
)

func startWithKey() *bedrock { return start(bedrocksim.Options{APIKeys: []string{apiKey}}) }

// send signs for the service, if there is one, and returns the status and the body. Headers are names and values in turn.
func (b *bedrock) send(service, path, body string, headers ...string) string {
	GinkgoHelper()
	r, err := http.NewRequest(http.MethodPost, b.url+path, strings.NewReader(body))
	Expect(err).NotTo(HaveOccurred())
	r.Header.Set("Anthropic-Version", "2023-06-01")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	if service != "" {
		keys := aws.Credentials{AccessKeyID: bedrocksim.AccessKeyID, SecretAccessKey: bedrocksim.SecretAccessKey}
		Expect(v4.NewSigner().SignHTTP(context.Background(), keys, r, fmt.Sprintf("%x", sha256.Sum256([]byte(body))), service, "us-east-1", time.Now())).To(Succeed())
	}
	reply, err := http.DefaultClient.Do(r)
	Expect(err).NotTo(HaveOccurred())
	defer func() { _ = reply.Body.Close() }()
	data, err := io.ReadAll(reply.Body)
	Expect(err).NotTo(HaveOccurred())
	return fmt.Sprintf("%d %s", reply.StatusCode, data)
}

// bodyFor is the least request that the path takes.
func bodyFor(path, model, prompt string, fields ...string) string {
	list := `"messages":[` + user(prompt) + `]`
	if strings.HasSuffix(path, "/responses") {
		list = `"input":[` + user(prompt) + `]`
	} else if strings.HasSuffix(path, "/messages") {
		list += `,"max_tokens":4000`
	}
	return fmt.Sprintf(`{"model":%q,%s}`, model, strings.Join(append(fields, list), ","))
}

var _ = Describe("The two hosts", func() {
	var b *bedrock
	BeforeEach(func() { b = startWithKey() })

	DescribeTable("serve each model at its own path, under its own id and signing name",
		func(service, path, model, want string) {
			Expect(b.send(service, path, bodyFor(path, model, "Hello"))).To(MatchRegexp(want))
		},
		Entry(nil, mantle, messagesPath, "anthropic.claude-mythos-preview", "^200.*Simulated"),
		Entry(nil, mantle, "/mantle"+messagesPath, "anthropic.claude-haiku-4-5", "^200.*Simulated"),
		Entry(nil, mantle, messagesPath, "anthropic.claude-haiku-4-5-20251001-v1:0", "^404"),
		Entry(nil, mantle, messagesPath, opus47, `^404 {"type":"error".*not_found_error`),
		Entry(nil, mantle, messagesPath, "anthropic.claude-opus-5-6", "^404"),
		Entry(nil, mantle, messagesPath, mantleOSS, "^400"),
		Entry(nil, mantle, messagesPath+"/count_tokens", "anthropic.claude-opus-4-7", `^200 {"input_tokens":2}`),
		Entry(nil, "bedrock", messagesPath+"/count_tokens", opus47, "UnknownOperation"),
		Entry(nil, "bedrock", messagesPath, opus56, "^200.*Simulated"),
		Entry(nil, "bedrock", messagesPath, sonnet45, "^400"),
		Entry(nil, "bedrock", "/mantle"+messagesPath, "anthropic.claude-opus-4-7", "^403.*'bedrock-mantle'"),
		Entry(nil, mantle, "/model/"+opus47+"/invoke", opus47, "^403.*'bedrock'"),
		Entry(nil, mantle, "/mantle/model/"+opus47+"/invoke", opus47, "^404"),
		Entry(nil, mantle, "/v1/chat/completions", mantleOSS, "^200.*Simulated"),
		Entry(nil, mantle, responsesPath, mantleOSS, "^400.*validation_error.*isn't supported on this route"),
		Entry(nil, mantle, "/v1/responses", gpt55, "^400.*isn't supported on this route"),
		Entry(nil, mantle, responsesPath, "openai.gpt-5.6-sol", "^200.*Simulated"),
		Entry(nil, mantle, chatPath, gpt55, "^400.*does not support the '/v1/chat/completions' API"),
		Entry(nil, mantle, "/v1/responses", qwen, "^400.*does not support the '/v1/responses' API"),
		Entry(nil, mantle, "/v1/chat/completions", "anthropic.claude-opus-4-7", "^400.*does not support"),
		Entry(nil, "bedrock", responsesPath, opus47, "^400.*does not support"),
		Entry(nil, "bedrock", responsesPath, gptOSS, "^400.*does not support"),
		Entry(nil, "bedrock", responsesPath, gpt55, "^400.*identifier is invalid"),
		Entry(nil, "bedrock", chatPath, "openai.gpt-5.6-sol", "^400.*on-demand"),
	)

	DescribeTable("take one valid API key, and record it",
		func(path, model, want, service, key string, headers ...string) {
			Expect(b.send("", path, bodyFor(path, model, "Hello"), headers...)).To(HavePrefix(want))
			Expect(b.Requests()).To(ConsistOf(And(HaveField("Service", service), HaveField("APIKey", key))))
		},
		Entry(nil, messagesPath, opus47, "200", "bedrock", apiKey, "X-Api-Key", apiKey),
		Entry(nil, messagesPath, opus47, "401", "bedrock", apiKey, "X-Api-Key", apiKey, "Authorization", "Bearer "+apiKey),
		Entry(nil, chatPath, gpt56, "403", "bedrock", "", "X-Api-Key", apiKey),
		Entry(nil, "/mantle"+responsesPath, gpt55, "401", mantle, "wrong", "Authorization", "Bearer wrong"),
	)

	It("take an API key on Bedrock's own operations", func() {
		Expect(b.send("", "/model/"+opus47+"/invoke", hello(), "Authorization", "Bearer "+apiKey)).To(HavePrefix("200"))
		Expect(b.send("", "/model/"+opus47+"/invoke", hello(), "Authorization", "Bearer wrong")).To(HavePrefix("403"))
	})

	It("apply a guardrail only on bedrock-runtime", func() {
		guarded := func(service, model string) string {
			return b.send(service, responsesPath, bodyFor(responsesPath, model, "SIM_guardrail_END"),
				"X-Amzn-Bedrock-GuardrailIdentifier", "abc", "X-Amzn-Bedrock-GuardrailVersion", "1")
		}
		Expect(guarded("bedrock", gpt56)).To(ContainSubstring("cannot answer"))
		Expect(guarded(mantle, gpt55)).To(ContainSubstring("Simulated reply"))
	})

	DescribeTable("hold Messages to Claude's rules",
		func(field, want string, headers ...string) {
			Expect(b.send(mantle, messagesPath, bodyFor(messagesPath, "anthropic.claude-opus-4-7", "Hello", field), headers...)).To(MatchRegexp(want))
		},
		Entry(nil, legacy, "^400.*thinking.type.enabled"),
		Entry(nil, `"anthropic_version":"bedrock-2023-05-31"`, "^400.*Extra inputs"),
		Entry(nil, `"context_management":{}`, "^400.*Extra inputs"),
		Entry(nil, `"context_management":{}`, "^200", "Anthropic-Beta", "effort-2025-11-24, context-management-2025-06-27"),
		Entry(nil, adaptive, "^400.*invalid beta", "Anthropic-Beta", "unknown"),
		Entry(nil, adaptive, "^400.*header is required", "Anthropic-Version", ""),
	)

	It("stream a signed tool call, and a failure, to Anthropic's SDK", func() {
		client := anthropic.NewClient(option.WithBaseURL(b.url+"/mantle/anthropic"), option.WithAPIKey(apiKey), option.WithMaxRetries(0))
		ask := func(body string) (message anthropic.Message, err error) {
			stream := client.Messages.NewStreaming(context.Background(), anthropic.MessageNewParams{}, option.WithRequestBody("application/json", []byte(body)))
			for stream.Next() {
				Expect(message.Accumulate(stream.Current())).To(Succeed())
			}
			return message, stream.Err()
		}
		body := bodyFor(messagesPath, "anthropic.claude-opus-4-7", "Read a.txt", `"stream":true`, adaptive, tools)
		message, err := ask(body)
		Expect(err).NotTo(HaveOccurred())
		Expect(message.Content).To(HaveExactElements(HaveField("Signature", Not(BeEmpty())), HaveField("Input", MatchJSON(`{"file_path":"a.txt"}`))))
		b.Inject(bedrocksim.FaultErrorEvent)
		_, err = ask(body)
		Expect(err).To(MatchError(ContainSubstring("overloaded_error")))
	})

	It("accept the inference requests that Mantle accepted", func() {
		folder := os.Getenv("OUTCROP_RECORDINGS")
		if folder == "" {
			Skip("OUTCROP_RECORDINGS is not set")
		}
		files, err := filepath.Glob(filepath.Join(folder, "mantle-*.json"))
		Expect(err).NotTo(HaveOccurred())
		for _, file := range files {
			data, err := os.ReadFile(file)
			Expect(err).NotTo(HaveOccurred())
			for _, exchange := range gjson.GetBytes(data, `#(method=="POST")#`).Array() {
				Expect(b.send(mantle, exchange.Get("path").Str, exchange.Get("request").Str)).To(
					And(MatchRegexp(`(?s)^200.*"total_tokens"`), Not(ContainSubstring("event:"))))
			}
		}
		Expect(len(b.Requests())).To(BeNumerically(">=", 3))
	})
})
