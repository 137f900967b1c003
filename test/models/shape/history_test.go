package shape_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// vocabulary has a dialect's turns, as formats for a call id ($ID) and for words that must reach the model ($WORDS).
type vocabulary struct {
	opening, user string
	turns         []string
}

var vocabularies = map[string]vocabulary{
	messages: {messagesTools + `,"messages":[`, `{"role":"user","content":"$WORDS"}`, []string{
		`{"role":"assistant","content":"$WORDS"}`, `{"role":"system","content":"$WORDS"}`, `{"role":"assistant","content":[]}`,
		`{"role":"user","content":[{"type":"text","text":""}]}`, `{"role":"user","content":[{"type":"text","text":"$WORDS",` + marker + `}]}`,
		`{"role":"assistant","content":[{"type":"text","text":"$WORDS"},{"type":"tool_use","id":"$ID","name":"look","input":{}}]}`,
		`{"role":"user","content":[{"type":"text","text":"a"},{"type":"tool_result","tool_use_id":"$ID","content":[{"type":"text","text":"$WORDS"},` + messagesImage + `],` + marker + `}]}`,
	}},
	converse: {converseTools + `,"messages":[`, `{"role":"user","content":[{"text":"$WORDS"}]}`, []string{
		`{"role":"assistant","content":[{"text":"$WORDS"}]}`, `{"role":"assistant","content":[{"text":""}]}`, `{"role":"user","content":[]}`,
		`{"role":"assistant","content":[{"text":"$WORDS"},{"toolUse":{"toolUseId":"$ID","name":"look","input":{}}}]}`,
		`{"role":"user","content":[{"toolResult":{"toolUseId":"$ID","content":[{"text":"$WORDS"},` + converseImage + `]}},` + point + `]}`,
	}},
	chat: {chatTools + `,"messages":[`, `{"role":"user","content":"$WORDS"}`, []string{
		`{"role":"assistant","content":"$WORDS"}`, `{"role":"system","content":"$WORDS"}`, `{"role":"assistant","content":null,"tool_calls":[]}`,
		`{"role":"assistant","content":"$WORDS","tool_calls":[{"type":"function","id":"$ID","function":{"name":"look","arguments":"{}"}}]}`,
		`{"role":"tool","tool_call_id":"$ID","content":"$WORDS"}`,
	}},
	responses: {responsesTools + `,"input":[`, `{"role":"user","content":"$WORDS"}`, []string{
		`{"role":"assistant","content":"$WORDS"}`, `{"role":"developer","content":"$WORDS"}`,
		`{"type":"function_call","call_id":"$ID","name":"look","arguments":"{}"}`, `{"type":"function_call_output","call_id":"$ID","output":"$WORDS"}`,
	}},
}

var _ = DescribeTable("Turns in any order are served, and all their words reach", func(target string) {
	s, random := start(target, ""), rand.New(rand.NewPCG(1, 2))
	for _, dialect := range []string{messages, converse, chat, responses} {
		known := vocabularies[dialect]
		for range 60 {
			var turns, words []string
			for i, n := 0, 2+random.IntN(8); i < n; i++ {
				turn := known.user
				if pick := random.IntN(len(known.turns) + 1); pick < len(known.turns) && i < n-1 {
					turn = known.turns[pick]
				}
				word := fmt.Sprintf("word-%d.", i)
				if strings.Contains(turn, "$WORDS") {
					words = append(words, word)
				}
				turns = append(turns, strings.NewReplacer("$WORDS", word, "$ID", []string{"call_0", "functions.look:1"}[random.IntN(2)]).Replace(turn))
			}
			fields := known.opening + strings.Join(turns, ",") + "]"
			sent, _ := serve(s, dialect, fields)
			for _, word := range words {
				Expect(strings.Count(sent.Raw, word)).To(Equal(1), "%s of %s\nin %s", word, fields, sent.Raw)
			}
		}
	}
},
	Entry("a Claude that takes system messages", opus), Entry("Claude by Converse", haikuConverse), Entry("Nova", nova), Entry("Llama", llama),
	Entry("GPT by Converse", gptConverse), Entry("GPT by Chat", gptChat), Entry("GPT by Responses", gpt),
)
