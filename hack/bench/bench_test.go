package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestBench(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Bench")
}

var _ = Describe("The benchmark", func() {
	twoDeltas := workload{stream: true, deltas: 2}

	DescribeTable("fails a reply that lacks any part", func(d dialect, contentType string, parts ...string) {
		Expect(d.verify(twoDeltas, contentType, []byte(strings.Join(parts, "")))).To(Succeed())
		for i := range parts {
			partial := strings.Join(slices.Delete(slices.Clone(parts), i, i+1), "")
			Expect(d.verify(twoDeltas, contentType, []byte(partial))).NotTo(Succeed(), partial)
		}
	},
		Entry("Messages", messages, sseType, `{"text":"~tok~ "}`, `{"text":"~tok~ "}`, `{"stop_reason":"end_turn"}`, `{"type":"message_stop"}`),
		Entry("Chat", chat, sseType, `{"content":"~tok~ "}`, `{"content":"~tok~ "}`, `{"finish_reason":"stop"}`, "data: [DONE]"),
		Entry("Responses", responses, sseType, `{"delta":"~tok~ "}`, `{"delta":"~tok~ "}`, `{"text":"~tok~ ~tok~ ","status":"completed"}`, `{"type":"response.completed"}`),
		Entry("the floor's", chat, eventStreamType, string(invokeScript.delta), string(invokeScript.delta), string(invokeScript.tail[1]), string(invokeScript.tail[2])),
	)

	DescribeTable("keeps its requests the same, so that figures stay comparable", func(w workload, digest string) {
		l, err := newLoad(w, messages)
		Expect(err).NotTo(HaveOccurred())
		Expect(fmt.Sprintf("%x", sha256.Sum256(l.body))).To(HavePrefix(digest))
	},
		Entry("small", small, "5a5df7c0628e"),
		Entry("agent", agent, "35fe55278577"),
		Entry("paced", paced, "4502224e28ed"),
		Entry("large", large, "0d258ceba394"),
		Entry("idle", idle, "04799aa84625"),
	)

	It("fails a frame whose checksum is wrong", func() {
		Expect(unframe(bytes.Replace(invokeScript.delta, []byte("mnop"), []byte("mnoq"), 1))).Error().To(HaveOccurred())
	})

	DescribeTable("refuses a peer", func(flag string) { Expect(new(peers).add(flag)).NotTo(Succeed()) },
		Entry("off loopback", "a=http://192.0.2.1:80/v1/messages,1"),
		Entry("by host name", "a=http://localhost:80/v1/messages,1"),
		Entry("with no process", "a=http://127.0.0.1:80/v1/messages"),
		Entry("with the floor's name", "Floor=http://127.0.0.1:80/v1/messages,1"),
	)
})
