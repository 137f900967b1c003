package requests_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("Cache markers", func() {
	const (
		mark   = `"cache_control":{"type":"ephemeral"}`
		point  = `"prompt_cache_breakpoint":{"mode":"explicit"}`
		marked = `"system":[{"type":"text","text":"a"},{"type":"text","text":"b",` + mark + `},{"type":"text","text":"c"}],` +
			`"tools":[{"name":"t","input_schema":{"type":"object"}}],"messages":[{"role":"user","content":[{"type":"text","text":"Hi",` + mark + `}]},` +
			`{"role":"assistant","content":[{"type":"tool_use","id":"c1","name":"t","input":{}}]},` +
			`{"role":"user","content":[{"type":"tool_result","tool_use_id":"c1","content":"r",` + mark + `}]}]`
	)

	It("become breakpoints on Responses", func() {
		gateway := serve(gpt)
		gateway.served(messagesPath, marked)
		Expect(gateway.sent("input.0.content")).To(MatchJSON(`[{"type":"input_text","text":"a\n\nb",` + point + `},{"type":"input_text","text":"\n\nc"}]`))
		Expect(gateway.sent("input.1.content")).To(MatchJSON(`[{"type":"input_text","text":"Hi",` + point + `}]`))
		Expect(gateway.sent("input.3.output")).To(MatchJSON(`[{"type":"input_text","text":"r",` + point + `}]`))
	})

	It("become breakpoints on Chat Completions", func() {
		gateway := serve(gptChat)
		gateway.served(messagesPath, marked)
		Expect(gateway.sent("messages.#.content.0.prompt_cache_breakpoint.mode")).To(MatchJSON(`["explicit","explicit","explicit"]`))
	})

	It("become breakpoints within one dialect too", func() {
		gateway := serve(gptChat)
		gateway.served(chatPath, `"messages":[{"role":"user","content":[{"type":"text","text":"Hi",`+mark+`}]}]`)
		Expect(gateway.sent("messages.0.content")).To(Equal(`[{"type":"text","text":"Hi",` + point + `}]`))
	})

	It("are dropped for a model that takes none", func() {
		gateway := serve(`{model: openai.gpt-5.5}`)
		Expect(gateway.served(messagesPath, marked).Changes()).To(ContainSubstring("dropped=cache_control"))
		Expect(gateway.sent("@this")).NotTo(ContainSubstring("cache"))
		Expect(gateway.sent("instructions")).To(Equal(`"a\n\nb\n\nc"`))
	})

	It("are made of breakpoints for Claude", func() {
		gateway := serve(claude)
		gateway.served(chatPath, `"messages":[{"role":"user","content":[{"type":"text","text":"Hi",`+point+`}]}]`)
		Expect(gateway.sent("messages.0.content")).To(MatchJSON(`[{"type":"text","text":"Hi",` + mark + `}]`))
		gateway.served(responsesPath, `"prompt_cache_options":{"ttl":"30m"},"input":[{"role":"user","content":[{"type":"input_text","text":"Hi",`+point+`}]}]`)
		Expect(gateway.sent("messages.0.content.0.cache_control")).To(MatchJSON(`{"type":"ephemeral","ttl":"1h"}`))
	})
})

var _ = Describe("The service tier fast", func() {
	It("is priority, translated or not", func() {
		const fields = `"service_tier":"fast","input":"Hi"`
		translated, spliced := serve(nova), serve(gpt)
		translated.served(responsesPath, fields)
		Expect(translated.sent("serviceTier.type")).To(Equal(`"priority"`))
		spliced.served(responsesPath, fields)
		Expect(spliced.sent("service_tier")).To(Equal(`"priority"`))
	})
})

var _ = Describe("A PDF for Claude on Converse", func() {
	const (
		fields = `"messages":[{"role":"user","content":[{"type":"document","title":"a","source":{"type":"base64","media_type":"application/pdf","data":"` + pdf + `"}},` +
			`{"type":"text","text":"Read it"}]}]`
		citation = `{"title":"a","sourceContent":[{"text":"x"}],"location":{"documentPage":{"documentIndex":0,"start":1,"end":2}}}`
	)
	script := gatewaytest.Script{
		Unary: converseReply(`{"text":"It is "},{"citationsContent":{"content":[{"text":"red"}],"citations":[`+citation+`]}},{"text":"."}`, "end_turn"),
		Frames: converseStream("tool_use",
			`contentBlockDelta {"contentBlockIndex":0,"delta":{"text":"It is "}}`, `contentBlockStop {"contentBlockIndex":0}`,
			`contentBlockDelta {"contentBlockIndex":1,"delta":{"citation":`+citation+`}}`,
			`contentBlockDelta {"contentBlockIndex":1,"delta":{"text":"red."}}`, `contentBlockStop {"contentBlockIndex":1}`,
			`contentBlockStart {"contentBlockIndex":2,"start":{"toolUse":{"toolUseId":"c1","name":"t"}}}`,
			`contentBlockDelta {"contentBlockIndex":2,"delta":{"toolUse":{"input":"{}"}}}`, `contentBlockStop {"contentBlockIndex":2}`),
	}

	It("keeps its images by citations, which the caller never sees", func() {
		gateway := serve(claudeConverse, script.Upstream)
		reply := gateway.served(messagesPath, fields)
		Expect(gateway.sent("messages.0.content.0.document.citations")).To(MatchJSON(`{"enabled":true}`))
		Expect(reply.Changes()).To(Equal("added=citations"))
		Expect(reply.Get("content")).To(MatchJSON(`[{"type":"text","text":"It is red."}]`))

		stream := events(gateway.served(messagesPath, fields+`,"stream":true`))
		Expect(stream.Body).NotTo(ContainSubstring("citation"))
		Expect(stream.Get(`#(type%"content_block*")#.[index,content_block.type,delta.text]`)).To(MatchJSON(`[[0,"text"],[0,"It is "],[0,"red."],[0],[1,"tool_use"],[1],[1]]`))
	})

	It("loses them beside an output format, which rules citations out", func() {
		gateway := serve(claudeConverse)
		reply := gateway.served(messagesPath, fields+`,"output_config":{"format":{"type":"json_schema","schema":{"type":"object","properties":{},"additionalProperties":false}}}`)
		Expect(reply.Changes()).To(ContainSubstring("dropped=pdf_images"))
	})
})
