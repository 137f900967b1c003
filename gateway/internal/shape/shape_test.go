package shape

import (
	"fmt"
	"strings"
	"testing"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
	"github.com/outcrop-dev/outcrop/internal/policy"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

// soundRequests are an agent's conversations that need no change. A round is a format for its number.
var soundRequests = []struct {
	protocol       v1alpha1.Protocol
	opening, round string
}{
	{v1alpha1.ProtocolInvokeModel,
		`{"tools":[{"name":"look","input_schema":{"type":"object"},"cache_control":{"type":"ephemeral"}}],"messages":[{"role":"user","content":"hi"}`,
		`,{"role":"assistant","content":[{"type":"thinking","thinking":"hm","signature":"x"},{"type":"tool_use","id":"c%[1]d","name":"look","input":{}}]},` +
			`{"role":"user","content":[{"type":"tool_result","tool_use_id":"c%[1]d","content":[{"type":"text","text":"a\nb"},` +
			`{"type":"image","source":{"type":"base64","media_type":"image/png","data":"iVBORw0KGgo="}}]},{"type":"text","text":"\nmore"}]}`},
	{v1alpha1.ProtocolConverse,
		`{"toolConfig":{"tools":[{"toolSpec":{"name":"look","inputSchema":{"json":{"type":"object"}}}}]},"messages":[{"role":"user","content":[{"text":"hi"},{"cachePoint":{"type":"default"}}]}`,
		`,{"role":"assistant","content":[{"toolUse":{"toolUseId":"c%[1]d","name":"look","input":{}}}]},` +
			`{"role":"user","content":[{"toolResult":{"toolUseId":"c%[1]d","content":[{"text":"a\nb"}]}}]}`},
	{v1alpha1.ProtocolChatCompletions, `{"messages":[{"role":"system","content":"s"},{"role":"user","content":"hi"}`,
		`,{"role":"assistant","tool_calls":[{"type":"function","id":"c%[1]d","function":{"name":"look","arguments":"{}"}}]},{"role":"tool","tool_call_id":"c%[1]d","content":"a"}`},
	{v1alpha1.ProtocolResponses, `{"input":[{"role":"user","content":"hi"}`,
		`,{"type":"function_call","call_id":"c%[1]d","name":"look","arguments":"{}"},{"type":"function_call_output","call_id":"c%[1]d","output":"a"}`},
}

func soundRequest(protocol v1alpha1.Protocol, opening, round string) (*hub.Request, j.Value) {
	var text strings.Builder
	text.WriteString(opening)
	for i := range 100 {
		fmt.Fprintf(&text, round, i)
	}
	model := new(catalog.Model).With(&v1alpha1.ModelFacts{
		Fields:    map[string]v1alpha1.Support{"tools[].strict": v1alpha1.Refused},
		Placement: v1alpha1.PlacementFacts{SystemMessagesAnywhere: v1alpha1.Refused, Prefill: v1alpha1.Refused},
		Schemas:   v1alpha1.SchemaFacts{RootCombinators: v1alpha1.Refused, Keywords: map[string]v1alpha1.Support{"not": v1alpha1.Refused}},
		Thinking:  v1alpha1.ThinkingFacts{Replay: replaySigned},
	}, "a test")
	return &hub.Request{Call: &hub.Call{}, To: &policy.Destination{Protocol: protocol, Model: model}}, j.Must(text.String() + "]}")
}

func TestSoundRequestIsLeftAlone(t *testing.T) {
	for _, sound := range soundRequests {
		request, body := soundRequest(sound.protocol, sound.opening, sound.round)
		if fitted, err := Apply(request, body); err != nil || !fitted.Same(body) || len(request.Changes) > 0 {
			t.Errorf("%s: changes %v, error %v", sound.protocol, request.Changes, err)
		}
	}
}

func BenchmarkSoundRequest(b *testing.B) {
	for _, sound := range soundRequests {
		b.Run(string(sound.protocol), func(b *testing.B) {
			request, body := soundRequest(sound.protocol, sound.opening, sound.round)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Apply(request, body); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
