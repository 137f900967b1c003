package bedrocksim_test

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	"github.com/aws/smithy-go"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
)

func TestBedrockSim(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Bedrock simulator")
}

const (
	opus47   = "us.anthropic.claude-opus-4-7"
	opus56   = "global.anthropic.claude-opus-5-6"
	sonnet45 = "us.anthropic.claude-sonnet-4-5-20250929-v1:0"

	adaptive  = `"thinking":{"type":"adaptive"}`
	legacy    = `"thinking":{"type":"enabled","budget_tokens":2000}`
	disabled  = `"thinking":{"type":"disabled"}`
	readTool  = `{"name":"Read","input_schema":{"type":"object","properties":{"file_path":{"type":"string"},"limit":{"type":"number"}},"required":["file_path"]}}`
	countTool = `{"name":"count","input_schema":{"type":"object","properties":{"n":{"type":"integer"},"unit":{"enum":["kg"]}},"required":["n","unit"]}}`
	tools     = `"tools":[` + readTool + `,` + countTool + `]`
)

// bedrock is a simulator with the real AWS client in front of it.
type bedrock struct {
	*bedrocksim.Simulator
	url    string
	client *bedrockruntime.Client
}

func start(options bedrocksim.Options) *bedrock {
	sim := bedrocksim.New(options)
	server := httptest.NewServer(sim)
	DeferCleanup(server.Close)
	return (&bedrock{Simulator: sim, url: server.URL}).as(bedrocksim.AccessKeyID, bedrocksim.SecretAccessKey, "")
}

func (b *bedrock) as(id, secret, token string) *bedrock {
	return &bedrock{b.Simulator, b.url, bedrockruntime.New(bedrockruntime.Options{
		Region: "us-east-1", BaseEndpoint: &b.url, Retryer: aws.NopRetryer{},
		Credentials: credentials.NewStaticCredentialsProvider(id, secret, token),
	})}
}

func (b *bedrock) invoke(model, body string) (gjson.Result, error) {
	out, err := b.client.InvokeModel(context.Background(),
		&bedrockruntime.InvokeModelInput{ModelId: &model, ContentType: aws.String("application/json"), Body: []byte(body)})
	if err != nil {
		return gjson.Result{}, err
	}
	return gjson.ParseBytes(out.Body), nil
}

func (b *bedrock) reply(model, body string) gjson.Result {
	GinkgoHelper()
	reply, err := b.invoke(model, body)
	Expect(err).NotTo(HaveOccurred())
	return reply
}

// verdict is "ok", or the error's name and message.
func (b *bedrock) verdict(model, body string) string {
	GinkgoHelper()
	_, err := b.invoke(model, body)
	if err == nil {
		return "ok"
	}
	var refusal smithy.APIError
	Expect(errors.As(err, &refusal)).To(BeTrue(), "%v", err)
	return refusal.ErrorCode() + ": " + refusal.ErrorMessage()
}

func (b *bedrock) expect(model, body, want string) {
	GinkgoHelper()
	if want == "ok" {
		Expect(b.verdict(model, body)).To(Equal("ok"), body)
		return
	}
	Expect(b.verdict(model, body)).To(And(HavePrefix("ValidationException: "), ContainSubstring(want)), body)
}

func (b *bedrock) open(ctx context.Context, body string) *bedrockruntime.InvokeModelWithResponseStreamEventStream {
	GinkgoHelper()
	out, err := b.client.InvokeModelWithResponseStream(ctx,
		&bedrockruntime.InvokeModelWithResponseStreamInput{ModelId: aws.String(opus47), ContentType: aws.String("application/json"), Body: []byte(body)})
	Expect(err).NotTo(HaveOccurred())
	return out.GetStream()
}

// stream returns the events as one JSON array.
func (b *bedrock) stream(body string) (gjson.Result, error) {
	GinkgoHelper()
	stream := b.open(context.Background(), body)
	defer func() { _ = stream.Close() }()
	var events []string
	for event := range stream.Events() {
		events = append(events, string(event.(*types.ResponseStreamMemberChunk).Value.Bytes))
	}
	all := "[" + strings.Join(events, ",") + "]"
	Expect(gjson.Valid(all)).To(BeTrue(), all)
	return gjson.Parse(all), stream.Err()
}

func request(messages string, fields ...string) string {
	return "{" + strings.Join(append([]string{`"anthropic_version":"bedrock-2023-05-31","max_tokens":4000,"messages":[` + messages + `]`}, fields...), ",") + "}"
}

func user(text string) string { return fmt.Sprintf(`{"role":"user","content":%q}`, text) }

func hello(fields ...string) string { return request(user("Hello"), fields...) }

func betas(names ...string) string { return `"anthropic_beta":["` + strings.Join(names, `","`) + `"]` }

func effort(level string) string { return `"output_config":{"effort":"` + level + `"}` }

// answered is the two messages that carry a tool-calling reply, and its result, into the next request.
func answered(reply gjson.Result) string {
	return fmt.Sprintf(`{"role":"assistant","content":%s},{"role":"user","content":[{"type":"tool_result","tool_use_id":%s,"content":"hi there"}]}`,
		reply.Get("content").Raw, reply.Get(`content.#(type=="tool_use").id`).Raw)
}

func joined(list gjson.Result, separator string) string {
	var parts []string
	for _, item := range list.Array() {
		parts = append(parts, item.Str)
	}
	return strings.Join(parts, separator)
}
