// Package reports_test replays faults that were reported against other gateways and clients.
package reports_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"
	"sigs.k8s.io/yaml"

	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var table struct {
	Parts   jsontext.Value
	Reports []report
}

func TestReports(t *testing.T) {
	g := NewWithT(t)
	text, err := os.ReadFile("testdata/reports.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(yaml.UnmarshalStrict(text, &table)).To(Succeed())

	RegisterFailHandler(Fail)
	RunSpecs(t, "Reports")
}

// report is one request and its right result.
type report struct {
	Name, URL string
	// Caller is the dialect of Request, which lacks only the model and whether to stream.
	Caller  string
	Request jsontext.Value
	// Copies multiplies the request's tool, and numbers the names.
	Copies int
	// Target holds further fields of the route's target.
	Model, Target string
	// Answer replaces the simulator's reply, if the simulator takes the request.
	Answer *answer

	// Sent and NotSent are parts of the last body that reached the simulator. Has and Lacks are parts of the reply.
	Sent, NotSent, Has, Lacks []string
	// Text is all the reply's text and tool arguments.
	Text string
	// Fails says that the caller must get an error.
	Fails bool
	// Unchanged says that the right result needs no disclosed change.
	Unchanged bool
	// Learnable says that Bedrock's error is enough to get the same result for a model that the catalogue lacks.
	Learnable bool
}

var _ = Describe("A reported fault", func() {
	for _, r := range table.Reports {
		Describe(r.Name, func() {
			It("is right in one reply", func() { r.check(false, false) })
			It("is right in a stream", func() { r.check(true, false) })
			if r.Learnable {
				It("is learned for an unlisted model", func() { r.check(true, true) })
			}
		})
	}
})

var modelID = regexp.MustCompile(`^(us\.|global\.)?(.*)$`)

func (r report) check(stream, unlisted bool) {
	By(r.URL)
	var setup gatewaytest.Setup
	model := r.Model
	if unlisted {
		id := modelID.FindStringSubmatch(r.Model)
		name := "acme.novel-1"
		if strings.HasPrefix(id[2], "anthropic.") {
			name = "anthropic.claude-novel-1"
		}
		model, setup.Simulator.Models = id[1]+name, map[string]string{name: id[2]}
	}
	setup.Objects = []string{gatewaytest.Route("all", fmt.Sprintf(`models: ["*"], targets: [{model: %q, %s}]`, model, r.Target))}
	if r.Answer != nil {
		setup.Upstream = r.Answer.upstream
	}
	stack := start(setup)

	reply := stack.Post(r.call(model, stream))
	if r.Fails {
		Expect(reply.Status != http.StatusOK || strings.Contains(reply.Body, `"error"`)).To(BeTrue(), reply.Body)
	} else {
		Expect(reply.Status).To(Equal(http.StatusOK), reply.Body)
		Expect(reply.Body).NotTo(Or(ContainSubstring(`"error":{`), ContainSubstring(":exception-type")))
	}
	if r.Sent != nil || r.NotSent != nil {
		expectParts(string(stack.Sent().Body), r.Sent, r.NotSent)
	}
	expectParts(reply.Body, r.Has, r.Lacks)
	if r.Text != "" {
		Expect(said(reply.Body)).To(Equal(r.Text))
	}
	if !r.Fails && !r.Unchanged {
		Expect(reply.Changes()).NotTo(BeEmpty(), "the change is not disclosed")
	}
}

func (r report) call(model string, stream bool) (path, body string) {
	body = string(r.Request)
	if r.Copies > 0 {
		tool := gjson.Get(body, "tools.0").Raw
		copies := make([]string, r.Copies)
		for i := range copies {
			copies[i] = strings.Replace(tool, `"find"`, fmt.Sprintf(`"find%d"`, i), 1)
		}
		body = strings.Replace(body, tool, strings.Join(copies, ","), 1)
	}
	if r.Caller == "Converse" {
		path = "/model/" + url.PathEscape(model) + "/converse"
		if stream {
			path += "-stream"
		}
		return path, body
	}
	paths := map[string]string{"Messages": "/v1/messages", "Chat": "/v1/chat/completions", "Responses": "/v1/responses"}
	return paths[r.Caller], fmt.Sprintf(`{"model":%q,"stream":%t,%s`, model, stream, body[1:])
}

func expectParts(text string, present, absent []string) {
	GinkgoHelper()
	for _, part := range present {
		Expect(text).To(ContainSubstring(part))
	}
	for _, part := range absent {
		Expect(text).NotTo(ContainSubstring(part))
	}
}

// said joins the text and the tool arguments of a Messages or Chat reply, streamed or not.
func said(body string) string {
	const paths = `[content.#.text,content.#.input,delta.text,delta.partial_json,choices.0.*.content,choices.0.*.tool_calls.#.function.arguments]|@flatten`
	var all strings.Builder
	for line := range strings.Lines(body) {
		for _, part := range gjson.Get(strings.TrimPrefix(line, "data: "), paths).Array() {
			all.WriteString(part.String())
		}
	}
	return all.String()
}
