package gatewaytest

import (
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
	"github.com/tidwall/gjson"
)

// Reply is a whole response.
type Reply struct {
	Status int
	Header http.Header
	Body   string
}

// Get reads a gjson path of the body.
func (r Reply) Get(path string) string { return gjson.Get(r.Body, path).String() }

// List reads the array at a gjson path of the body.
func (r Reply) List(path string) []gjson.Result { return gjson.Get(r.Body, path).Array() }

// Changes is the X-Outcrop-Changes header.
func (r Reply) Changes() string { return r.Header.Get("X-Outcrop-Changes") }

// Open sends a request and returns once its headers are in. Headers are "Name: value" lines. The test key is sent
// unless they hold an Authorization or X-Api-Key line.
func (s *Stack) Open(ctx context.Context, method, path, body string, headers ...string) *http.Response {
	ginkgo.GinkgoHelper()
	request, err := http.NewRequestWithContext(ctx, method, s.URL+path, strings.NewReader(body))
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	request.Header.Set("Content-Type", "application/json")
	for _, line := range headers {
		name, value, _ := strings.Cut(line, ":")
		request.Header.Add(name, strings.TrimSpace(value))
	}
	if request.Header["Authorization"] == nil && request.Header["X-Api-Key"] == nil {
		request.Header.Set("Authorization", "Bearer "+Key)
	}
	response, err := http.DefaultClient.Do(request)
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	ginkgo.DeferCleanup(func() { response.Body.Close() })
	return response
}

// Post is Open, read to the end.
func (s *Stack) Post(path, body string, headers ...string) Reply {
	ginkgo.GinkgoHelper()
	return ReadReply(s.Open(context.Background(), http.MethodPost, path, body, headers...))
}

// Get is Open, read to the end.
func (s *Stack) Get(path string, headers ...string) Reply {
	ginkgo.GinkgoHelper()
	return ReadReply(s.Open(context.Background(), http.MethodGet, path, "", headers...))
}

// Admin reads a page of the admin port.
func (s *Stack) Admin(path string) Reply {
	ginkgo.GinkgoHelper()
	response, err := http.Get(s.AdminURL + path)
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	return ReadReply(response)
}

// ReadReply reads what is left of a response.
func ReadReply(response *http.Response) Reply {
	ginkgo.GinkgoHelper()
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	return Reply{response.StatusCode, response.Header, string(body)}
}
