package bedrocksim_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
)

const (
	nova    = "us.amazon.nova-2-lite-v1:0"
	llama   = "us.meta.llama3-3-70b-instruct-v1:0"
	mistral = "mistral.mistral-large-2407-v1:0"
	gptOSS  = "openai.gpt-oss-120b-1:0"
	titan   = "amazon.titan-embed-text-v2:0"

	readSpec = `"toolConfig":{"tools":[{"toolSpec":{"name":"Read","inputSchema":{"json":` +
		`{"required":["file_path"],"type":"object","properties":{"file_path":{"type":"string"},"limit":{"type":"number"}}}}}}]}`
)

// post signs and sends bytes that the SDK's types cannot express.
func (b *bedrock) post(model, operation, body string) (int, string) {
	GinkgoHelper()
	return b.postIn("us-east-1", model, operation, body)
}

func (b *bedrock) postIn(region, model, operation, body string) (int, string) {
	GinkgoHelper()
	req, err := http.NewRequest(http.MethodPost, b.url+"/model/"+url.QueryEscape(model)+"/"+operation, strings.NewReader(body))
	Expect(err).NotTo(HaveOccurred())
	keys := aws.Credentials{AccessKeyID: bedrocksim.AccessKeyID, SecretAccessKey: bedrocksim.SecretAccessKey}
	Expect(v4.NewSigner().SignHTTP(context.Background(), keys, req, fmt.Sprintf("%x", sha256.Sum256([]byte(body))), "bedrock", region, time.Now())).To(Succeed())
	response, err := http.DefaultClient.Do(req)
	Expect(err).NotTo(HaveOccurred())
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	Expect(err).NotTo(HaveOccurred())
	return response.StatusCode, string(data)
}

func (b *bedrock) converse(model, body string) gjson.Result {
	GinkgoHelper()
	status, reply := b.post(model, "converse", body)
	Expect(status).To(Equal(http.StatusOK), reply)
	Expect(gjson.Valid(reply)).To(BeTrue(), reply)
	return gjson.Parse(reply)
}

func (b *bedrock) converseStream(in *bedrockruntime.ConverseStreamInput) ([]types.ConverseStreamOutput, error) {
	GinkgoHelper()
	out, err := b.client.ConverseStream(context.Background(), in)
	Expect(err).NotTo(HaveOccurred())
	stream := out.GetStream()
	defer func() { _ = stream.Close() }()
	var events []types.ConverseStreamOutput
	for event := range stream.Events() {
		events = append(events, event)
	}
	return events, stream.Err()
}

func said(text string) []types.Message {
	return []types.Message{{Role: types.ConversationRoleUser, Content: []types.ContentBlock{&types.ContentBlockMemberText{Value: text}}}}
}

func turnOf(role string, blocks ...string) string {
	return `{"role":"` + role + `","content":[` + strings.Join(blocks, ",") + `]}`
}

func asks(text string, blocks ...string) string {
	return turnOf("user", append([]string{fmt.Sprintf(`{"text":%q}`, text)}, blocks...)...)
}

func chat(messages string, fields ...string) string {
	return "{" + strings.Join(append([]string{`"messages":[` + messages + `]`}, fields...), ",") + "}"
}

func hi(fields ...string) string { return chat(asks("Hi"), fields...) }

func extras(fields string) string { return `"additionalModelRequestFields":{` + fields + `}` }
