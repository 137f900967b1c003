package gateway_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// recordedExchange is a request that live Bedrock answered.
type recordedExchange struct {
	Path, Request string
	Status        int
	Headers       map[string]string
	Response      []byte `json:"responseBase64"`
}

func (e recordedExchange) model() string { return strings.Split(e.Path, "/")[2] }

func (e recordedExchange) stream() bool { return strings.HasSuffix(e.Path, "-stream") }

// replay starts a gateway whose upstream gives the recorded answer, and reports each body that it gets.
func (e recordedExchange) replay() (*Stack, <-chan string) {
	bodies := make(chan string, 8)
	return Start(Setup{Gateway: "claudeProtocol: Converse", Upstream: func(http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			defer GinkgoRecover()
			Expect(r.URL.Path).To(Equal(e.Path))
			bodies <- string(must(io.ReadAll(r.Body)))
			for name, value := range e.Headers {
				w.Header().Set(name, value)
			}
			w.WriteHeader(e.Status)
			Expect(w.Write(e.Response)).Error().NotTo(HaveOccurred())
		})
	}}), bodies
}

var _ = Describe("Recorded Converse exchanges", func() {
	folder := os.Getenv("OUTCROP_RECORDINGS")
	var files []string
	if folder != "" {
		files = must(filepath.Glob(filepath.Join(folder, "*.json")))
	}
	found := 0
	for _, file := range files {
		var exchanges []recordedExchange
		if err := json.Unmarshal(must(os.ReadFile(file)), &exchanges); err != nil {
			panic(err)
		}
		for i, exchange := range exchanges {
			if strings.Contains(exchange.Path, "/converse") {
				found++
				Describe(fmt.Sprintf("%s, number %d,", filepath.Base(file), i+1), exchange.specs)
			}
		}
	}

	It("are there to be replayed", func() {
		if folder == "" {
			Skip("OUTCROP_RECORDINGS is not set")
		}
		Expect(found).NotTo(BeZero())
	})
})

func (e recordedExchange) specs() {
	if e.Status != http.StatusOK {
		It("is a failure for callers of both dialects, and blames the gateway's credentials", func() {
			stack, _ := e.replay()
			for _, reply := range []Reply{stack.Post(e.Path, e.Request), stack.Post(messagesPath, ask(e.model(), "Hi", ""))} {
				Expect(reply.Status).To(BeNumerically(">=", 400))
				Expect(reply.Body).To(ContainSubstring("credentials"))
			}
		})
		return
	}

	It("passes between a Converse caller and Bedrock unchanged", func() {
		stack, bodies := e.replay()
		reply := stack.Post(e.Path, e.Request)
		Expect(reply.Status).To(Equal(http.StatusOK), reply.Body)
		Expect(bodies).To(Receive(Equal(e.Request)))
		Expect(reply.Body).To(Equal(string(e.Response)))
	})

	It("means the same to a Messages caller", func() {
		stack, _ := e.replay()
		reply := stack.Post(messagesPath, ask(e.model(), "Hi", fmt.Sprintf(`,"stream":%t`, e.stream())))
		Expect(reply.Status).To(Equal(http.StatusOK), reply.Body)
		want := gistOfConverse(e.Response, e.stream())
		Expect(want.Blocks).NotTo(BeEmpty())
		Expect(gistOfMessages([]byte(reply.Body), e.stream())).To(BeComparableTo(want))
	})

	if strings.Contains(e.Path, "anthropic.claude") {
		It("asks the same of InvokeModel", func() {
			rendering, err := offlineRender("InvokeModel", e.Path, e.Request)
			Expect(err).NotTo(HaveOccurred())
			expectSameMeaning(gjson.Parse(e.Request), gjson.ParseBytes(rendering.Body))
		})
	}
}

// expectSameMeaning compares a Converse request with an InvokeModel body.
func expectSameMeaning(converse, invoke gjson.Result) {
	same := func(converse, invoke gjson.Result, pairs ...string) {
		for i := 0; i < len(pairs); i += 2 {
			Expect(toJSON(invoke.Get(pairs[i+1]).Value())).To(Equal(toJSON(converse.Get(pairs[i]).Value())), pairs[i])
		}
	}
	Expect(invoke.Get("@keys").Value()).To(HaveEach(BeElementOf("anthropic_version", "max_tokens", "messages", "system", "tools", "thinking", "output_config")))
	Expect(invoke.Get("max_tokens").Int()).To(BeNumerically(">", invoke.Get("thinking.budget_tokens").Int()))
	same(converse, invoke, "outputConfig.textFormat.structure.jsonSchema.schema|@fromstr", "output_config.format.schema",
		"system.#.text", "system.#.text", "system.#.cachePoint|#", "system.#.cache_control|#",
		"additionalModelRequestFields.reasoning_config", "thinking",
		"toolConfig.tools.#.toolSpec.name", "tools.#.name", "toolConfig.tools.#.toolSpec.description", "tools.#.description",
		"toolConfig.tools.#.toolSpec.inputSchema.json", "tools.#.input_schema",
		"messages.#.role", "messages.#.role", "messages.#.content.#", "messages.#.content.#")
	blocks := invoke.Get("messages.#.content|@flatten").Array()
	for i, block := range converse.Get("messages.#.content|@flatten").Array() {
		switch {
		case block.Get("toolResult").Exists():
			same(block.Get("toolResult"), blocks[i], "toolUseId", "tool_use_id", "content.#.text", "content.#.text")
		case block.Get("document").Exists():
			same(block.Get("document"), blocks[i], "name", "title", "source.text", "source.data", "citations", "citations")
		default:
			var content anthropic.ContentBlockUnion
			Expect(json.Unmarshal([]byte(blocks[i].Raw), &content)).To(Succeed())
			Expect(gistOfContent(content)).To(Equal(gistOfConverseBlock(block)))
		}
	}
}
