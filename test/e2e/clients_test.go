//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const (
	opus         = "claude-opus-4-7"
	legacyBudget = 8000
)

func messages(url string, opts ...option.RequestOption) *anthropic.MessageService {
	client := anthropic.NewClient(append([]option.RequestOption{
		option.WithoutEnvironmentDefaults(), option.WithBaseURL(url), option.WithMaxRetries(0),
	}, opts...)...)
	return &client.Messages
}

// legacyRequest is one that Bedrock rejects unless its thinking is rewritten.
func legacyRequest(prompt string) anthropic.MessageNewParams {
	return anthropic.MessageNewParams{
		Model:     opus,
		MaxTokens: 2 * legacyBudget,
		Thinking:  anthropic.ThinkingConfigParamOfEnabled(legacyBudget),
		Messages:  []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(prompt))},
	}
}

// ask returns the text of a reply, in which the simulator states the thinking and effort that it was sent.
func ask(ctx context.Context, url string, opts ...option.RequestOption) (string, error) {
	reply, err := messages(url, opts...).New(ctx, legacyRequest("Hello"))
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, block := range reply.Content {
		text.WriteString(block.Text)
	}
	return text.String(), nil
}

var plainClient = &http.Client{Timeout: 30 * time.Second}

func getJSON[T any](url string) T {
	GinkgoHelper()
	response, err := plainClient.Get(url)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	Expect(response).To(HaveHTTPStatus(http.StatusOK))
	var value T
	Expect(json.NewDecoder(response.Body).Decode(&value)).To(Succeed())
	return value
}

type stats struct {
	Requests    int         `json:"requests"`
	ByStatus    map[int]int `json:"byStatus"`
	OpenStreams int         `json:"openStreams"`
}

func simulatorStats() stats {
	GinkgoHelper()
	return getJSON[stats](simulatorURL + "/_sim/stats")
}

// control calls one of a simulator's own routes.
func control(method, url string) {
	GinkgoHelper()
	request, err := http.NewRequest(method, url, nil)
	Expect(err).NotTo(HaveOccurred())
	response, err := plainClient.Do(request)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	Expect(response).To(HaveHTTPStatus(http.StatusOK, http.StatusNoContent))
}
