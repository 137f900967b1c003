package gateway_test

import (
	"fmt"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// suiteT is for synctest, which takes nothing else.
var suiteT *testing.T

func TestGateway(t *testing.T) {
	suiteT = t
	RegisterFailHandler(Fail)
	RunSpecs(t, "Gateway")
}

const (
	messagesPath   = "/v1/messages"
	legacyThinking = `,"thinking":{"type":"enabled","budget_tokens":8000}`
	streamed       = `,"stream":true`
)

// ask is a Messages request; extra holds further fields, each after a comma.
func ask(model, prompt, extra string) string {
	return fmt.Sprintf(`{"model":%q,"max_tokens":32000,"messages":[{"role":"user","content":%q}]%s}`, model, prompt, extra)
}

// sent is the raw JSON at a path of the last body that reached the simulator.
func sent(stack *Stack, path string) string {
	GinkgoHelper()
	return gjson.GetBytes(stack.Sent().Body, path).Raw
}

func anthropicClient(stack *Stack) *anthropic.Client {
	client := anthropic.NewClient(option.WithoutEnvironmentDefaults(), option.WithBaseURL(stack.URL),
		option.WithAPIKey(Key), option.WithMaxRetries(0))
	return &client
}
