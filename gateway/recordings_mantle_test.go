package gateway_test

import (
	"encoding/json"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"
)

var _ = DescribeTable("A recorded Mantle exchange passes unchanged to a Responses caller, and means the same to the others", func(file string, number int, stops map[string]string) {
	folder := os.Getenv("OUTCROP_RECORDINGS")
	if folder == "" {
		Skip("OUTCROP_RECORDINGS is not set")
	}
	var exchanges []recordedExchange
	Expect(json.Unmarshal(must(os.ReadFile(filepath.Join(folder, file))), &exchanges)).To(Succeed())
	e := exchanges[number]
	path, model, stream := e.Path, gjson.Get(e.Request, "model").Str, gjson.Get(e.Request, "stream").Bool()
	e.Path = "/mantle" + path
	stack, bodies := e.replay()
	stack.Apply("", routeTo(onMantle, ""))

	reply, want := served(stack, path, e.Request), gistOfResponses(e.Response, stream)
	Expect(bodies).To(Receive(Equal(e.Request)))
	Expect(want.Blocks).To(HaveLen(2))
	if stream {
		Expect(gistFrames([]byte(reply.Body))).To(HaveEach(HaveField("Name", HavePrefix("response."))))
		Expect(gistOfResponses([]byte(reply.Body), true)).To(BeComparableTo(want))
	} else {
		Expect(reply.Body).To(Equal(string(e.Response)))
	}
	for api, stop := range stops {
		path, body := askAs(api, model, "Hi", stream)
		got := gistReaders[api]([]byte(served(stack, path, body).Body), stream)
		Expect(got.shared()).To(BeComparableTo(want.shared()), api)
		if Expect(got.Stop).To(Equal(stop), api); api != "chat" {
			Expect(got.Blocks[0]).To(And(HaveField("Kind", "thinking"), HaveField("Text", want.Blocks[0].Text)), api)
		}
	}
},
	Entry("a tool call", "mantle-responses-tools.json", 0, map[string]string{"chat": "tool_calls", "messages": "tool_use", "converse": "tool_use"}),
	Entry("its answer", "mantle-responses-tools.json", 1, map[string]string{"chat": "stop", "messages": "end_turn", "converse": "end_turn"}),
	Entry("a stream", "mantle-responses-stream.json", 0, map[string]string{"chat": "stop", "messages": "end_turn", "converse": "end_turn"}),
)
