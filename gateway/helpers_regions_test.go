package gateway_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

const (
	east, west, ohio = "us-east-1", "us-west-2", "us-east-2"

	regionBackends = "backends:\n- {name: west, region: us-west-2, endpoints: {runtime: $UPSTREAM}}\n" +
		"- {name: ohio, region: us-east-2, endpoints: {runtime: $UPSTREAM}}"
	eastThenWest = `{}, {backend: west, priority: 1}`
	forever      = 1000 * time.Hour
)

var everyCaller = []string{"messages", "invoke", "converse", "chat", "responses"}

// conduct is how a region answers.
type conduct func(w http.ResponseWriter, r *http.Request, simulator http.Handler)

// regions gives each region a conduct, and notes where requests were signed for. One with none is healthy.
type regions struct {
	mu       sync.Mutex
	conducts map[string]conduct
	asked    []string
}

func regionsWhere(conducts ...conduct) *regions {
	all := &regions{conducts: map[string]conduct{}}
	for i, c := range conducts {
		all.set([]string{east, west, ohio}[i], c)
	}
	return all
}

func (all *regions) set(region string, c conduct) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.conducts[region] = c
}

// take returns the regions asked since it was last called.
func (all *regions) take() (asked []string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	asked, all.asked = all.asked, nil
	return asked
}

func (all *regions) upstream(simulator http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		region := strings.Split(r.Header.Get("Authorization"), "/")[2]
		all.mu.Lock()
		all.asked = append(all.asked, region)
		c := all.conducts[region]
		all.mu.Unlock()
		if c == nil {
			simulator.ServeHTTP(w, r)
			return
		}
		// Only once the body has been read does a server notice a hang-up.
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		c(w, r, simulator)
	})
}

func routeOver(targets, extra string) string {
	return Route("all", `models: ["*"], targets: [`+targets+`]`+extra)
}

func (all *regions) setup(targets, extra string) Setup {
	return Setup{Gateway: regionBackends, Objects: []string{routeOver(targets, extra)}, Upstream: all.upstream}
}

func refusing(status int, exception, message string, headers ...string) conduct {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("X-Amzn-Errortype", exception)
		w.Header().Set("X-Amzn-Requestid", "refusal")
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"message":%q}`, message)
	}
}

var throttling = refusing(429, "ThrottlingException", "Too many requests.")

func dropping(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }

func waited(r *http.Request, pause time.Duration) bool {
	select {
	case <-r.Context().Done():
		return false
	case <-time.After(pause):
		return true
	}
}

// late sends not even headers for a while.
func late(pause time.Duration) conduct {
	return func(w http.ResponseWriter, r *http.Request, simulator http.Handler) {
		if waited(r, pause) {
			simulator.ServeHTTP(w, r)
		}
	}
}

// pausing sends some frames of the simulator's reply, waits, and then sends the ending if there is one, else the rest.
func pausing(frames int, pause time.Duration, ending ...string) conduct {
	return func(w http.ResponseWriter, r *http.Request, simulator http.Handler) {
		reply := httptest.NewRecorder()
		simulator.ServeHTTP(reply, r)
		maps.Copy(w.Header(), reply.Header())
		w.Header().Set("X-Amzn-Bedrock-Paused", "true")
		w.WriteHeader(reply.Code)
		for range frames {
			_, _ = w.Write(reply.Body.Next(int(binary.BigEndian.Uint32(reply.Body.Bytes()))))
		}
		_ = http.NewResponseController(w).Flush()
		if ending != nil {
			reply.Body = bytes.NewBufferString(ending[0])
		}
		if waited(r, pause) {
			_, _ = reply.Body.WriteTo(w)
		}
	}
}

var textDelta = regexp.MustCompile(`text_delta|output_text\.delta|"delta":\{"text"|"content":"[^"]`)

// textDeltas counts the frames that carry a piece of text, in any format.
func textDeltas(stream []byte) (count int) {
	for _, frame := range gistFrames(stream) {
		if textDelta.MatchString(frame.Data) {
			count++
		}
	}
	return count
}

// dripping pauses after each frame of the simulator's reply that carries text.
func dripping(pause time.Duration) conduct {
	return func(w http.ResponseWriter, r *http.Request, simulator http.Handler) {
		reply := httptest.NewRecorder()
		simulator.ServeHTTP(reply, r)
		maps.Copy(w.Header(), reply.Header())
		for reply.Body.Len() > 0 {
			frame := reply.Body.Next(int(binary.BigEndian.Uint32(reply.Body.Bytes())))
			_, _ = w.Write(frame)
			_ = http.NewResponseController(w).Flush()
			if textDeltas(frame) > 0 {
				waited(r, pause)
			}
		}
	}
}

var throttledFrame = string(Frame(`throttlingException {"message":"Too many tokens."}`))

// openings counts the events that begin a reply, in any caller's format.
func openings(body string) (count int) {
	for _, frame := range gistFrames([]byte(body)) {
		if frame.Name == "message_start" || frame.Name == "messageStart" || frame.Name == "response.created" ||
			frame.Name == "" && strings.Contains(frame.Data, `"role":"assistant"`) {
			count++
		}
	}
	return count
}

// expectWhole has the vendor's SDK read a stream, which must open once and end well.
func expectWhole(api string, reply Reply) {
	GinkgoHelper()
	Expect(reply.Status).To(Equal(200), reply.Body)
	Expect(openings(reply.Body)).To(Equal(1), api)
	if api != "invoke" {
		read := gistReaders[api]([]byte(reply.Body), true)
		Expect([]string{read.Stop, read.shared().Blocks[0].Text}).NotTo(ContainElement(""), api)
		return
	}
	var parts []string
	for _, frame := range gistFrames([]byte(reply.Body)) {
		parts = append(parts, frame.Data)
	}
	Expect(parts[0]).To(ContainSubstring("message_start"), "Anthropic's SDKs for Bedrock take nothing before it")
	Expect(invokedMessage(parts, true).Content).To(ContainElement(HaveField("Text", Not(BeEmpty()))))
}
