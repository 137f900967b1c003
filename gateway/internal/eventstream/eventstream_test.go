package eventstream_test

import (
	"bytes"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/gateway/internal/eventstream"
)

func TestEventStream(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Event stream")
}

var _ = Describe("Frames", func() {
	It("are read as the AWS SDK writes them, with headers of every type", func() {
		var headers sdk.Headers
		for i, value := range []sdk.Value{
			sdk.BoolValue(true), sdk.BoolValue(false), sdk.Int8Value(1), sdk.Int16Value(1), sdk.Int32Value(1), sdk.Int64Value(1),
			sdk.BytesValue("b"), sdk.TimestampValue(time.Unix(1, 0)), sdk.UUIDValue{},
		} {
			headers.Set(string(rune('a'+i)), value)
		}
		headers.Set(":event-type", sdk.StringValue("chunk"))
		var wire bytes.Buffer
		Expect(sdk.NewEncoder().Encode(&wire, sdk.Message{Headers: headers, Payload: []byte("{}")})).To(Succeed())
		frame, size, err := eventstream.Next(wire.Bytes(), 1000)
		Expect(err).NotTo(HaveOccurred())
		Expect(size).To(Equal(wire.Len()))
		Expect(frame).To(Equal(eventstream.Frame{Name: []byte("chunk"), Payload: []byte("{}")}))
	})

	It("are written as the AWS SDK reads them", func() {
		wire := eventstream.AppendException([]byte("earlier"), "throttlingException", `{"message":"m"}`)
		message, err := sdk.NewDecoder().Decode(bytes.NewReader(wire[len("earlier"):]), nil)
		Expect(err).NotTo(HaveOccurred())
		Expect(message.Headers.Get(":exception-type").String()).To(Equal("throttlingException"))
		Expect(string(message.Payload)).To(Equal(`{"message":"m"}`))
	})

	It("wait for more when cut anywhere, and fail when damaged anywhere or too large", func() {
		wire := eventstream.AppendEvent(nil, "chunk", "{}")
		for i := range wire {
			_, size, err := eventstream.Next(wire[:i], 1000)
			Expect(size, err).To(BeZero())
			damaged := bytes.Clone(wire)
			damaged[i] ^= 0x10
			Expect(eventstream.Next(damaged, 1000)).Error().To(HaveOccurred())
		}
		Expect(eventstream.Next(wire[:12], 20)).Error().To(MatchError(ContainSubstring("limit")))
	})
})

func FuzzNext(f *testing.F) {
	f.Add(eventstream.AppendEvent(nil, "chunk", "{}"))
	f.Add(eventstream.AppendException(nil, "x", ""))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, size, _ := eventstream.Next(data, 1<<20); size > 0 {
			if _, err := sdk.NewDecoder().Decode(bytes.NewReader(data[:size]), nil); err != nil {
				t.Fatalf("accepted a frame that the SDK refuses: %v", err)
			}
		}
	})
}
