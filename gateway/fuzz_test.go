package gateway_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
)

var (
	everyProtocol = []string{"InvokeModel", "Converse", "Messages", "ChatCompletions", "Responses"}
	failedStream  = regexp.MustCompile(`event: (error|response.failed)|data: \{"error"|:exception-type`)
	fuzzPaths     = []string{messagesPath, messagesPath + "/count_tokens", chatRoute, responsesRoute}
	// fuzzDialects names the API whose dialect a protocol or another API shares.
	fuzzDialects = map[string]string{"InvokeModel": "messages", "Messages": "messages", "invoke": "messages", "Converse": "converse", "ChatCompletions": "chat", "Responses": "responses"}
)

// FuzzRequest sends one body to every route, for each protocol.
func FuzzRequest(f *testing.F) {
	for seed := range 8 {
		body := toJSON(newGenerator(seed).request(offlineClaude))
		converse := must(offlineRender("Converse", messagesPath, body)).Body
		f.Add(offlineClaude, body)
		f.Add(offlineClaude, string(converse))
		f.Add("amazon.nova-2-lite-v1:0", string(converse))
		f.Add(offlineClaude, `{"input":{"converse":`+string(converse)+`}}`)
		f.Add(offlineClaude, toJSON(jsonObject{"input": jsonObject{"invokeModel": jsonObject{"body": []byte(body)}}}))
	}
	for seed := range 24 {
		for _, protocol := range []string{"ChatCompletions", "Responses"} {
			if rendering, err := offlineRender(protocol, messagesPath, toJSON(newGenerator(seed).request(offlineClaude))); err == nil {
				f.Add(offlineClaude, strings.Replace(string(rendering.Body), "openai.gpt-oss-120b", offlineClaude, 1))
			}
		}
	}
	f.Add(offlineClaude, askChat(offlineClaude, "Hi", chatTools+chatFormat, `,null,{"role":"assistant","tool_calls":[7,{"function":{}}]},{"role":"tool"}`))
	f.Add(offlineClaude, askResponses(offlineClaude, "Hi", `,"tools":[{"type":"namespace","tools":[null]},{"type":"custom"}]`, `,{"type":"reasoning"},{"type":"function_call"}`))
	f.Add("mistral.mistral-large-2407-v1:0", ask("mistral.mistral-large-2407-v1:0", "Hi", legacyThinking))
	f.Add("arn:aws:bedrock:us-east-1:111122223333:application-inference-profile/x", `{"messages":[null,{"content":[7,{"toolUse":[]}]}],"system":{}}`)
	f.Fuzz(func(t *testing.T, model, body string) {
		expectServedAsText(t, body)
		paths := slices.Clone(fuzzPaths)
		for _, operation := range []string{"invoke", "invoke-with-response-stream", "converse", "converse-stream", "count-tokens"} {
			paths = append(paths, "/model/"+url.PathEscape(model)+"/"+operation)
		}
		for _, path := range paths {
			for _, protocol := range everyProtocol {
				rendering, err := offlineRender(protocol, path, body)
				if err != nil {
					if status := apierror.From(err).Status; status/100 != 4 && status != http.StatusNotImplemented {
						t.Fatalf("%s on %s failed with %d: %v", path, protocol, status, err)
					}
					continue
				}
				// A body in a model's own format is passed on unread.
				if opaque := strings.Contains(path, "/invoke") && string(rendering.Body) == body; !opaque && !json.Valid(rendering.Body) {
					t.Fatalf("%s on %s gave %q", path, protocol, rendering.Body)
				}
				if to, err := url.Parse(rendering.URL); err != nil || to.RawQuery+to.Fragment != "" || !strings.Contains(to.Host, "mantle") && strings.Count(to.EscapedPath(), "/") != 3 {
					t.Fatalf("%s on %s goes to %q", path, protocol, rendering.URL)
				}
			}
		}
	})
}

// expectServedAsText makes the fuzzer's bytes the text of a valid request, which no pairing may refuse or alter.
func expectServedAsText(t *testing.T, text string) {
	text = "Say " + strings.ToValidUTF8(text, "?")
	for _, api := range everyCaller {
		path, body := askAs(api, offlineClaude, "PROMPT", false)
		body = strings.Replace(body, `"PROMPT"`, toJSON(text), 1)
		for _, protocol := range everyProtocol {
			rendering, err := offlineRender(protocol, path, body)
			if err != nil {
				t.Fatalf("%s on %s refused %q: %v", api, protocol, text, err)
			}
			content := gjson.GetBytes(rendering.Body, "[messages.0.content,input.0.content].0")
			if arrived := cmp.Or(content.Str, content.Get("0.text").Str); arrived != text {
				t.Fatalf("%s on %s turned %q into %q", api, protocol, text, arrived)
			}
		}
	}
}

// FuzzReply gives one whole reply to every kind of caller, from each protocol.
func FuzzReply(f *testing.F) {
	validOn := map[string]string{}
	for seed := range 16 {
		g := newGenerator(seed)
		protocol := everyProtocol[seed%len(everyProtocol)]
		reply := g.wire(protocol, g.reply()).Whole
		validOn[reply] = protocol
		f.Add(reply)
	}
	f.Add(`{"content":[null,{"type":"tool_use"}],"output":{"message":{"content":[{"toolUse":1},{}]}},"usage":[]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		for _, api := range everyCaller {
			for _, protocol := range everyProtocol {
				got := offlineRelay(api, protocol, false, strings.NewReader(reply))
				if !json.Valid(got.Body.Bytes()) || validOn[reply] == protocol && got.Code != http.StatusOK {
					t.Fatalf("%s from %s gave %d %q", api, protocol, got.Code, got.Body)
				}
			}
		}
	})
}

// FuzzReplyFrames does so for a stream, written as a line of "name data" for each event, since checksums would stop
// a mutation of its bytes.
func FuzzReplyFrames(f *testing.F) {
	validOn := map[string]string{}
	for seed := range 16 {
		g := newGenerator(seed)
		protocol := everyProtocol[seed%len(everyProtocol)]
		var lines []string
		for _, frame := range g.wire(protocol, g.reply()).Frames {
			lines = append(lines, frame.Name+" "+frame.Data)
		}
		validOn[strings.Join(lines, "\n")] = protocol
		f.Add(strings.Join(lines, "\n"))
		slices.Reverse(lines)
		f.Add(strings.Join(lines, "\n"))
	}
	f.Fuzz(func(t *testing.T, script string) {
		var frames []wireFrame
		for line := range strings.SplitSeq(script, "\n") {
			name, data, _ := strings.Cut(line, " ")
			frames = append(frames, wireFrame{name[:min(len(name), 100)], data})
		}
		// Within one dialect the frames are not parsed, so only translations promise valid JSON.
		for _, api := range everyCaller {
			for _, protocol := range everyProtocol {
				stream, _ := wireStream(protocol, frames)
				got := offlineRelay(api, protocol, true, bytes.NewReader(stream))
				if validOn[script] == protocol && (got.Code != http.StatusOK || failedStream.Match(got.Body.Bytes())) {
					t.Fatalf("%s from %s failed a valid stream: %q", api, protocol, got.Body)
				}
				if got.Code != http.StatusOK || cmp.Or(fuzzDialects[api], api) == fuzzDialects[protocol] {
					continue
				}
				for _, frame := range gistFrames(got.Body.Bytes()) {
					if !json.Valid([]byte(frame.Data)) && (api != "chat" || strings.TrimSpace(frame.Data) != "[DONE]") {
						t.Fatalf("%s from %s gave %q", api, protocol, frame)
					}
				}
			}
		}
	})
}
