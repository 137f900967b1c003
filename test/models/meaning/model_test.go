package meaning_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// bench is a gateway before a model that says what a spec tells it to. A route's name is its upstream dialect.
type bench struct {
	*gatewaytest.Stack
	mu sync.Mutex
	// pieces are the text of the reply. A call of tool, if that is set, follows them.
	pieces []string
	tool   string
	sent   gjson.Result
	// streamed is set if the last request asked for a stream.
	streamed bool
}

const toolInput, outputTokens = `{"n":7}`, 42

// start takes the model's facts and further fields of its routes, in YAML flow style.
func start(facts, route string) *bench {
	b := &bench{}
	objects := []string{gatewaytest.Object("ModelProfile", "widgets",
		"models: [acme.widget, anthropic.claude-widget], protocols: [InvokeModel, Converse, ChatCompletions, Responses], "+facts)}
	for _, dialect := range dialects {
		target := "model: acme.widget, protocol: " + dialect
		if dialect == "Messages" {
			target = "model: us.anthropic.claude-widget, protocol: InvokeModel"
		}
		objects = append(objects, gatewaytest.Route(strings.ToLower(dialect), fmt.Sprintf("models: [%s], targets: [{%s}], %s", dialect, target, route)))
	}
	b.Stack = gatewaytest.Start(gatewaytest.Setup{Objects: objects, Upstream: func(http.Handler) http.Handler { return b }})
	return b
}

func (b *bench) say(tool string, pieces ...string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tool, b.pieces = tool, pieces
}

func (b *bench) last() (body gjson.Result, streamed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.sent, b.streamed
}

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // specs use only valid text
	return string(quoted)
}

func (b *bench) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b.mu.Lock()
	defer b.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	b.sent = gjson.ParseBytes(body)
	b.streamed = strings.HasSuffix(r.URL.Path, "-stream") || b.sent.Get("stream").Bool()
	render := b.responses
	switch {
	case strings.Contains(r.URL.Path, "/invoke"):
		render = b.messages
	case strings.Contains(r.URL.Path, "/converse"):
		render = b.converse
	case strings.Contains(r.URL.Path, "/chat"):
		render = b.chat
	}
	whole, frames := render(quote(strings.Join(b.pieces, "")))
	if !b.streamed {
		_, _ = io.WriteString(w, whole)
		return
	}
	if !strings.HasSuffix(r.URL.Path, "-stream") {
		w.Header().Set("Content-Type", "text/event-stream")
	}
	for _, frame := range frames {
		if strings.HasSuffix(r.URL.Path, "-stream") {
			_, _ = w.Write(gatewaytest.Frame(frame))
		} else {
			_, _ = fmt.Fprintf(w, "data: %s\n\n", frame)
		}
	}
}

func (b *bench) deltas(template string) (frames []string) {
	for _, piece := range b.pieces {
		frames = append(frames, with(template, quote(piece)))
	}
	return frames
}

func (b *bench) stop(ended, calling string) string {
	if b.tool != "" {
		return calling
	}
	return ended
}

func (b *bench) messages(text string) (whole string, frames []string) {
	stop := `"stop_reason":"` + b.stop("end_turn", "tool_use") + `","stop_sequence":null`
	head := `"id":"msg_1","type":"message","role":"assistant","model":"widget","usage":{"input_tokens":3,"output_tokens":42}`
	frames = append([]string{`chunk {"type":"message_start","message":{` + head + `,"content":[]}}`,
		`chunk {"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}`},
		b.deltas(`chunk {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":$}}`)...)
	frames = append(frames, `chunk {"type":"content_block_stop","index":0}`)
	if b.tool != "" {
		frames = append(frames, with(`chunk {"type":"content_block_start","index":1,"content_block":{"type":"tool_use","id":"c1","name":"$","input":{}}}`, b.tool),
			`chunk {"type":"content_block_delta","index":1,"delta":{"type":"input_json_delta","partial_json":`+quote(toolInput)+`}}`, `chunk {"type":"content_block_stop","index":1}`)
	}
	return `{` + head + `,"content":[{"type":"text","text":` + text + `}` + with(`,{"type":"tool_use","id":"c1","name":"$","input":`+toolInput+`}`, b.tool) + `],` + stop + `}`,
		append(frames, `chunk {"type":"message_delta","delta":{`+stop+`},"usage":{"output_tokens":42}}`, `chunk {"type":"message_stop"}`)
}

func (b *bench) converse(text string) (whole string, frames []string) {
	stop, usage := `"stopReason":"`+b.stop("end_turn", "tool_use")+`"`, `"usage":{"inputTokens":3,"outputTokens":42,"totalTokens":45}`
	frames = append([]string{`messageStart {"role":"assistant"}`}, b.deltas(`contentBlockDelta {"contentBlockIndex":0,"delta":{"text":$}}`)...)
	frames = append(frames, `contentBlockStop {"contentBlockIndex":0}`)
	if b.tool != "" {
		frames = append(frames, with(`contentBlockStart {"contentBlockIndex":1,"start":{"toolUse":{"toolUseId":"c1","name":"$"}}}`, b.tool),
			`contentBlockDelta {"contentBlockIndex":1,"delta":{"toolUse":{"input":`+quote(toolInput)+`}}}`, `contentBlockStop {"contentBlockIndex":1}`)
	}
	return `{"output":{"message":{"role":"assistant","content":[{"text":` + text + `}` + with(`,{"toolUse":{"toolUseId":"c1","name":"$","input":`+toolInput+`}}`, b.tool) + `]}},` + stop + `,` + usage + `}`,
		append(frames, `messageStop {`+stop+`}`, `metadata {`+usage+`}`)
}

func (b *bench) chat(text string) (whole string, frames []string) {
	stop, usage := `"finish_reason":"`+b.stop("stop", "tool_calls")+`"`, `"usage":{"prompt_tokens":3,"completion_tokens":42}`
	calls := with(`"tool_calls":[{"index":0,"id":"c1","type":"function","function":{"name":"$","arguments":`+quote(toolInput)+`}}]`, b.tool)
	return `{"id":"1","choices":[{"index":0,"message":` + object(`"role":"assistant","content":`+text, calls) + `,` + stop + `}],` + usage + `}`,
		append(b.deltas(`{"id":"1","choices":[{"index":0,"delta":{"content":$}}]}`),
			`{"id":"1","choices":[{"index":0,"delta":{`+calls+`},`+stop+`}]}`, `{"id":"1","choices":[],`+usage+`}`, "[DONE]")
}

func (b *bench) responses(text string) (whole string, frames []string) {
	message := `{"type":"message","id":"m1","role":"assistant","content":[{"type":"output_text","text":` + text + `}]}`
	toolCall := with(`{"type":"function_call","id":"f1","call_id":"c1","name":"$","arguments":`+quote(toolInput)+`}`, b.tool)
	whole = `{"id":"resp_1","status":"completed","output":[` + message + with(",$", toolCall) + `],"usage":{"input_tokens":3,"output_tokens":42}}`
	frames = append([]string{`{"type":"response.created","response":{"id":"resp_1"}}`,
		`{"type":"response.output_item.added","output_index":0,"item":{"type":"message","id":"m1","role":"assistant","content":[]}}`},
		b.deltas(`{"type":"response.output_text.delta","output_index":0,"delta":$}`)...)
	frames = append(frames, `{"type":"response.output_item.done","output_index":0,"item":`+message+`}`)
	if b.tool != "" {
		frames = append(frames, with(`{"type":"response.output_item.added","output_index":1,"item":{"type":"function_call","id":"f1","call_id":"c1","name":"$","arguments":""}}`, b.tool),
			`{"type":"response.function_call_arguments.delta","output_index":1,"delta":`+quote(toolInput)+`}`,
			`{"type":"response.output_item.done","output_index":1,"item":`+toolCall+`}`)
	}
	return whole, append(frames, `{"type":"response.completed","response":`+whole+`}`)
}
