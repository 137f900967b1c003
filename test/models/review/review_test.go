package review_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

func TestReview(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Fitting models, for every caller")
}

const (
	messages  = "/v1/messages"
	chat      = "/v1/chat/completions"
	responses = "/v1/responses"

	hi = `"messages":[{"role":"user","content":"hi"}]`
)

// refusing answers 400 to any body in which a gjson path finds something, and passes others to the simulator.
func refusing(path, message string) func(http.Handler) http.Handler {
	return func(simulator http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if gjson.GetBytes(body, path).Exists() {
				http.Error(w, `{"message":"`+message+`"}`, http.StatusBadRequest)
				return
			}
			r.Body = io.NopCloser(strings.NewReader(string(body)))
			simulator.ServeHTTP(w, r)
		})
	}
}

var _ = DescribeTable("An unmended refusal is counted under a name that no caller chose", func(asked, label string) {
	stack := Start(Setup{
		Objects:  []string{Route("all", `models: ["*", us.acme.listed-1], targets: [{}]`)},
		Upstream: refusing("messages", "The body is odd."),
	})
	Expect(stack.Post(chat, `{"model":"`+asked+`",`+hi+`}`).Status).To(Equal(http.StatusBadRequest))
	Expect(stack.Admin("/metrics").Body).To(And(
		ContainSubstring(`outcrop_unmended_refusals_total{model="`+label+`"`), Not(ContainSubstring("merger"))))
},
	Entry(nil, "acme.merger-plan", "*"),
	Entry(nil, "us.acme.listed-1", "acme.listed-1"),
	Entry(nil, "us.amazon.nova-pro-v1:0", "amazon.nova-pro"),
)
