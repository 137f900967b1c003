package gateway_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/gateway/internal/admission"
	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/ingress"
	"github.com/outcrop-dev/outcrop/gateway/internal/plan"
)

// planWithin reads and plans a request under a budget. It reports all that this allocated, garbage included.
func planWithin(budget int64, protocol, urlPath, body string) (allocated int64, status int) {
	request := httptest.NewRequest(http.MethodPost, urlPath, strings.NewReader(body))
	path, table := must(ingress.Match(request)), offlinePolicies()[protocol].table
	claim := &admission.Claim{Memory: &admission.Memory{Limit: budget}}
	planIt := func() error {
		read, err := admission.NewUpload(httptest.NewRecorder(), request, claim.Memory).ReadAll(claim)
		if err != nil {
			return err
		}
		call, err := path.Call(request.Header, read, claim)
		if err != nil {
			return err
		}
		call.Caller = table.Reviewer()
		_, err = (&plan.Planner{Table: table, Route: table.Route(call.Model), Call: call}).Next(func(*plan.Plan) bool { return true })
		return err
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := planIt()
	runtime.ReadMemStats(&after)
	status = http.StatusOK
	if failure, failed := errors.AsType[*apierror.Error](err); failed {
		status = failure.Status
	}
	return int64(after.TotalAlloc - before.TotalAlloc), status
}

// The budget is half of a pod's memory, and most of what planning allocates is garbage at once. So a request must be
// refused by a budget that is a third of all that it allocates. A new step that multiplies its input fails here.
var _ = Describe("What a request claims", func() {
	const (
		items     = 4000
		size      = 512 << 10
		chat      = "/v1/chat/completions"
		responses = "/v1/responses"
		converse  = "/model/" + offlineClaude + "/converse"
		hi        = `{"role":"user","content":"hi"}`
		saysHi    = `{"role":"user","content":[{"text":"hi"}]}`
	)
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	numbered := func(format string) string {
		list := make([]string, items)
		for i := range list {
			list[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(list, ",")
	}
	turns := func(messages string) string { return chatOf(offlineClaude, messages) }
	blocks := func(role, list string) string { return turns(hi + `,{"role":"` + role + `","content":[` + list + `]}`) }
	input := func(fields string) string { return `{"model":"` + offlineClaude + `",` + fields + `}` }
	numbers, controls := "["+repeated("0", 10*items)+"]", strings.Repeat("\x01", size)

	DescribeTable("covers what planning allocates, for every protocol",
		func(path, body string) {
			for _, protocol := range everyProtocol {
				planWithin(0, protocol, path, body) // a model's facts are gathered on its first request, and then kept
				allocated, _ := planWithin(0, protocol, path, body)
				_, status := planWithin(allocated/3, protocol, path, body)
				Expect(status).To(Equal(413), "%s allocates %d bytes for a body of %d", protocol, allocated, len(body))
			}
		},
		Entry("Messages: short turns", messagesPath, turns(repeated(hi+`,{"role":"assistant","content":"b"}`, items))),
		Entry("Messages: system turns", messagesPath, turns(repeated(hi+`,{"role":"system","content":"b"}`, items))),
		Entry("Messages: tool results", messagesPath, blocks("user", repeated(`{"type":"tool_result","tool_use_id":"?"}`, items))),
		Entry("Messages: blocks that are not objects", messagesPath, blocks("user", repeated("0", items))),
		Entry("Messages: a title of many words", messagesPath, blocks("user",
			`{"type":"document","title":"`+strings.Repeat("a ", size)+`","source":{"type":"text","media_type":"text/plain","data":"a"}}`)),
		Entry("Messages: a text document", messagesPath, blocks("user",
			`{"type":"document","source":{"type":"text","media_type":"text/plain","data":"`+strings.Repeat(`a\n`, size)+`"}}`)),
		Entry("Messages: a count", messagesPath+"/count_tokens", ask("claude-haiku-4-5", strings.Repeat("a", size), "")),
		Entry("Chat: short turns", chat, turns(repeated(hi+`,{"role":"assistant","content":"b"}`, items))),
		Entry("Chat: calls that are not objects", chat, turns(hi+`,{"role":"assistant","tool_calls":[`+repeated("0", items)+`]}`)),
		Entry("Chat: values in arguments", chat, numbersInArguments(10, items)),
		Entry("Chat: values in sealed reasoning", chat, turns(hi+`,{"role":"assistant","reasoning_details":[{"data":"outcrop.thinking.`+
			base64.RawURLEncoding.EncodeToString([]byte(`{"type":"thinking","x":`+numbers+`}`))+`"}]}`)),
		Entry("Chat: an image", chat, chatFile("image/png", controls)),
		Entry("Chat: a text file", chat, chatFile("text/plain", strings.Repeat(`"`, size))),
		Entry("Chat: a file of control characters", chat, chatFile("text/plain", controls)),
		Entry("Responses: short turns", responses, input(`"input":[`+repeated(hi+`,{"role":"assistant","content":"b"}`, items)+`]`)),
		Entry("Responses: many tools", responses, input(`"input":"hi","tools":[`+numbered(`{"type":"custom","name":"?%d"}`)+`]`)),
		Entry("Responses: a long namespace", responses, input(`"input":"hi","tools":[{"type":"namespace","name":"`+strings.Repeat("n", 4000)+
			`","tools":[`+numbered(`{"type":"function","name":"f%d"}`)+`]}]`)),
		Entry("Converse: short blocks", converse, `{"messages":[{"role":"user","content":[`+repeated(`{"text":"a"}`, items)+`]}]}`),
		Entry("Converse: empty images", converse, `{"messages":[{"role":"user","content":[`+repeated(`{"image":0}`, items)+`]}]}`),
		Entry("Converse: a file of control characters", converse,
			`{"messages":[{"role":"user","content":[{"document":{"format":"txt","name":"a","source":{"bytes":"`+encoded(controls)+`"}}}]}]}`),
		Entry("Converse: values in a schema", converse,
			`{"messages":[`+saysHi+`],"outputConfig":{"textFormat":{"structure":{"jsonSchema":{"schema":"{\"enum\":`+numbers+`}"}}}}}`),
	)
})
