package gateway_test

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// meaningOf rewrites a Messages request so that two ways to say one thing become equal.
func meaningOf(body string) string {
	blocks := func(object jsonObject, name string) {
		if text, ok := object[name].(string); ok {
			object[name] = []any{jsonObject{"type": "text", "text": text}}
		}
	}
	request := gistValue(body).(jsonObject)
	delete(request, "model")
	delete(request, "anthropic_version")
	blocks(request, "system")
	var turns []jsonObject
	for _, item := range request["messages"].([]any) {
		turn := item.(jsonObject)
		blocks(turn, "content")
		for _, block := range turn["content"].([]any) {
			blocks(block.(jsonObject), "content")
		}
		if last := len(turns) - 1; last >= 0 && turns[last]["role"] == turn["role"] {
			turns[last]["content"] = append(turns[last]["content"].([]any), turn["content"].([]any)...)
		} else {
			turns = append(turns, turn)
		}
	}
	request["messages"] = turns
	return toJSON(request)
}

// choppyReader hands over at most size() bytes at a time.
type choppyReader struct {
	io.Reader
	size func() int
}

func (r choppyReader) Read(p []byte) (int, error) { return r.Reader.Read(p[:min(len(p), r.size())]) }

var _ = Describe("Any request", func() {
	render := func(seed int, protocol, path, body string) string {
		GinkgoHelper()
		rendering, err := offlineRender(protocol, path, body)
		Expect(err).NotTo(HaveOccurred(), "seed %d: %s", seed, body)
		Expect(rendering.Protocol).To(Equal(protocol))
		return string(rendering.Body)
	}
	const conversePath = "/model/" + offlineClaude + "/converse"

	It("keeps its meaning from Messages to Converse and back to InvokeModel", func() {
		for seed := range 400 {
			original := toJSON(newGenerator(seed).request(offlineClaude))
			back := render(seed, "InvokeModel", conversePath, render(seed, "Converse", messagesPath, original))
			Expect(gistValue(meaningOf(back))).To(BeComparableTo(gistValue(meaningOf(original))), "seed %d", seed)
		}
	})

	It("gives equal bytes each time, and keeps them within its own dialect", func() {
		for seed := range 200 {
			original := toJSON(newGenerator(seed).request(offlineClaude))
			converse := render(seed, "Converse", messagesPath, original)
			Expect(render(seed, "Converse", messagesPath, original)).To(Equal(converse), "seed %d", seed)
			Expect(render(seed, "Converse", conversePath, converse)).To(Equal(converse), "seed %d", seed)
			invoke := render(seed, "InvokeModel", conversePath, converse)
			Expect(render(seed, "InvokeModel", conversePath, converse)).To(Equal(invoke), "seed %d", seed)
			Expect(render(seed, "InvokeModel", "/model/"+offlineClaude+"/invoke", invoke)).To(Equal(invoke), "seed %d", seed)
		}
	})
})

var _ = DescribeTableSubtree("Any reply", func(api, protocol string, read func([]byte, bool) gist) {
	It("adds up to its unary form, however its bytes are split", func() {
		for seed := range 100 {
			g := newGenerator(seed)
			reply := g.reply()
			wire := g.wire(protocol, reply)
			whole := offlineRelay(api, protocol, false, strings.NewReader(wire.Whole))
			Expect(whole).To(HaveHTTPStatus(http.StatusOK), "seed %d", seed)
			Expect(read(whole.Body.Bytes(), false)).To(BeComparableTo(reply), "seed %d, unary", seed)

			stream, _ := wireStream(protocol, wire.Frames)
			for _, most := range []int{1, 200, 1 << 20} {
				got := offlineRelay(api, protocol, true, choppyReader{bytes.NewReader(stream), func() int { return 1 + g.IntN(most) }})
				Expect(got).To(HaveHTTPStatus(http.StatusOK), "seed %d", seed)
				Expect(gistFrames(got.Body.Bytes())).NotTo(ContainElement(HaveField("Name", "error")), "seed %d", seed)
				Expect(read(got.Body.Bytes(), true)).To(BeComparableTo(reply), "seed %d, reads of up to %d bytes", seed, most)
			}
		}
	})

	It("ends in an error, with no unfinished block closed, when cut at any byte", func() {
		count := func(frames []wireFrame, names ...string) int {
			return len(slices.DeleteFunc(slices.Clone(frames), func(frame wireFrame) bool { return !slices.Contains(names, frame.Name) }))
		}
		stops := []string{"content_block_stop", "contentBlockStop"}
		for seed := range 30 {
			g := newGenerator(seed)
			wire := g.wire(protocol, g.reply())
			stream, ends := wireStream(protocol, wire.Frames)
			for cut := range stream {
				arrived, _ := slices.BinarySearch(ends, cut+1)
				// The first reply is cut at every byte; the others between frames, and on either side of that.
				if seed > 0 && cut != ends[arrived]-1 && !slices.Contains(ends, cut) && !slices.Contains(ends, cut-1) {
					continue
				}
				got := offlineRelay(api, protocol, true, bytes.NewReader(stream[:cut]))
				if got.Code == http.StatusBadGateway {
					continue
				}
				frames := gistFrames(got.Body.Bytes())
				Expect(frames[len(frames)-1].Name).To(Equal("error"), "seed %d, byte %d", seed, cut)
				Expect(count(frames, "message_stop", "metadata")).To(BeZero(), "seed %d, byte %d", seed, cut)
				Expect(count(frames, stops...)).To(BeNumerically("<=", count(wire.Frames[:arrived], stops...)), "seed %d, byte %d", seed, cut)
			}
		}
	})
},
	Entry("from Converse to a Messages caller", "messages", "Converse", gistOfMessages),
	Entry("from InvokeModel to a Converse caller", "converse", "InvokeModel", gistOfConverse),
	Entry("from InvokeModel to a Messages caller", "messages", "InvokeModel", gistOfMessages),
	Entry("from Converse to a Converse caller", "converse", "Converse", gistOfConverse),
)

var _ = DescribeTable("Any reply that is translated fails if a block's end or the stop reason never came",
	func(api, protocol string, needed ...string) {
		for seed := range 30 {
			g := newGenerator(seed)
			reply := g.reply()
			reply.Stop = "end_turn"
			frames := g.wire(protocol, reply).Frames
			for i, frame := range frames {
				if slices.Contains(needed, frame.Name) {
					stream, _ := wireStream(protocol, slices.Delete(slices.Clone(frames), i, i+1))
					answer := offlineRelay(api, protocol, true, bytes.NewReader(stream))
					if answer.Code == http.StatusBadGateway {
						continue // it failed before any content
					}
					got := gistFrames(answer.Body.Bytes())
					Expect(got[len(got)-1].Name).To(Equal("error"), "seed %d, without event %d", seed, i)
					Expect(got).NotTo(ContainElement(HaveField("Name", BeElementOf("message_stop", "messageStop"))), "seed %d, without event %d", seed, i)
				}
			}
		}
	},
	Entry("from Converse", "messages", "Converse", "contentBlockStop", "messageStop"),
	Entry("from InvokeModel", "converse", "InvokeModel", "content_block_stop", "message_delta"),
)

var _ = It("Any reply keeps a guardrail's intervention, whichever event of InvokeModel reports it", func() {
	g := newGenerator(1)
	frames := g.wire("InvokeModel", g.reply()).Frames
	for at := range frames {
		judged := slices.Clone(frames)
		for i, frame := range frames {
			action := map[bool]string{true: "INTERVENED", false: "NONE"}[i == at]
			judged[i].Data = `{"amazon-bedrock-guardrailAction":"` + action + `",` + frame.Data[1:]
		}
		stream, _ := wireStream("InvokeModel", judged)
		got := offlineRelay("converse", "InvokeModel", true, bytes.NewReader(stream))
		Expect(gistOfConverse(got.Body.Bytes(), true).Stop).To(Equal("guardrail_intervened"), "event %d", at)
	}
})
