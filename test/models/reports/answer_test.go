package reports_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// answer is what a model on Converse is reported to say.
type answer struct {
	Reasoning string
	// Text has one item for each delta of a stream.
	Text []string
	// Call names a tool to call; "last" is the last one offered.
	Call       string
	StopReason string
	// Refusal is the message of a 400.
	Refusal string
}

func (a *answer) upstream(simulator http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer GinkgoRecover()
		body, err := io.ReadAll(r.Body)
		Expect(err).NotTo(HaveOccurred())
		r.Body = io.NopCloser(bytes.NewReader(body))
		if a.Refusal == "" {
			a.script(body).Upstream(simulator).ServeHTTP(w, r)
			return
		}
		w.Header().Set("X-Amzn-Errortype", "ValidationException")
		w.WriteHeader(http.StatusBadRequest)
		_, _ = fmt.Fprintf(w, `{"message":%q}`, a.Refusal)
	})
}

func (a *answer) script(request []byte) *gatewaytest.Script {
	const input, usage = `{"room":"attic"}`, `"usage":{"inputTokens":9,"outputTokens":5,"totalTokens":14},"metrics":{"latencyMs":1}`
	var blocks []string
	frames := []string{`messageStart {"role":"assistant"}`}
	event := func(name, fields string) {
		frames = append(frames, fmt.Sprintf(`contentBlock%s {"contentBlockIndex":%d%s}`, name, len(blocks), fields))
	}
	finish := func(block string) {
		event("Stop", "")
		blocks = append(blocks, block)
	}
	if a.Reasoning != "" {
		event("Delta", fmt.Sprintf(`,"delta":{"reasoningContent":{"text":%q}}`, a.Reasoning))
		finish(fmt.Sprintf(`{"reasoningContent":{"reasoningText":{"text":%q}}}`, a.Reasoning))
	}
	if a.Text != nil {
		for _, text := range a.Text {
			event("Delta", fmt.Sprintf(`,"delta":{"text":%q}`, text))
		}
		finish(fmt.Sprintf(`{"text":%q}`, strings.Join(a.Text, "")))
	}
	reason := "end_turn"
	if name := a.Call; name != "" {
		if name == "last" {
			name = gjson.GetBytes(request, "toolConfig.tools|@reverse|0.toolSpec.name").Str
		}
		call := fmt.Sprintf(`"toolUseId":"tooluse_1","name":%q`, name)
		event("Start", `,"start":{"toolUse":{`+call+`}}`)
		event("Delta", fmt.Sprintf(`,"delta":{"toolUse":{"input":%q}}`, input))
		finish(`{"toolUse":{` + call + `,"input":` + input + `}}`)
		reason = "tool_use"
	}
	stop := fmt.Sprintf(`"stopReason":%q`, cmp.Or(a.StopReason, reason))
	return &gatewaytest.Script{
		Unary:  `{"output":{"message":{"role":"assistant","content":[` + strings.Join(blocks, ",") + `]}},` + stop + `,` + usage + `}`,
		Frames: append(frames, `messageStop {`+stop+`}`, `metadata {`+usage+`}`),
	}
}
