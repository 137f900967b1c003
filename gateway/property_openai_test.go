package gateway_test

import (
	"bytes"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Any reply in or for an OpenAI dialect", func() {
	for _, api := range []string{"messages", "converse", "chat", "responses"} {
		for _, protocol := range everyProtocol {
			if read := gistReaders[api]; api == "chat" || api == "responses" || protocol != viaInvoke && protocol != viaConverse {
				Context("from "+protocol+" to a "+api+" caller", func() { replySpecs(api, protocol, read) })
			}
		}
	}
})

func replySpecs(api, protocol string, read func([]byte, bool) gist) {
	It("adds up to its unary form, however its bytes are split", func() {
		for seed := range 40 {
			g := newGenerator(seed)
			reply := g.reply()
			wire := g.wire(protocol, reply)
			whole := offlineRelay(api, protocol, false, strings.NewReader(wire.Whole))
			Expect(whole).To(HaveHTTPStatus(http.StatusOK), "seed %d", seed)
			want := read(whole.Body.Bytes(), false)
			Expect(want.shared()).To(BeComparableTo(reply.shared()), "seed %d, unary", seed)
			stream, _ := wireStream(protocol, wire.Frames)
			most := pick(g, 1, 200, 1<<20)
			got := offlineRelay(api, protocol, true, choppyReader{bytes.NewReader(stream), func() int { return 1 + g.IntN(most) }})
			Expect(got).To(HaveHTTPStatus(http.StatusOK), "seed %d", seed)
			Expect(read(got.Body.Bytes(), true)).To(BeComparableTo(want), "seed %d", seed)
		}
	})

	It("ends in an error, and never in success, when cut between or within events", func() {
		for seed := range 8 {
			g := newGenerator(seed)
			stream, ends := wireStream(protocol, g.wire(protocol, g.reply()).Frames)
			for _, end := range ends[:len(ends)-1] {
				got := offlineRelay(api, protocol, true, bytes.NewReader(stream[:end+seed%2*5]))
				if got.Code == http.StatusBadGateway {
					continue
				}
				Expect(got.Body.String()).To(ContainSubstring("ended before it was complete"), "seed %d, byte %d", seed, end)
				Expect(got.Body.String()).NotTo(MatchRegexp(`\[DONE]|message_stop|response\.(completed|incomplete)`), "seed %d, byte %d", seed, end)
			}
		}
	})
}
