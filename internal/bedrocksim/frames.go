package bedrocksim

import (
	"bytes"
	"encoding/base64"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"
)

const padding = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// chunkFrame wraps one model event for InvokeModelWithResponseStream. Bedrock pads chunks to hide their length.
func chunkFrame(data []byte) []byte {
	payload := fmt.Appendf(nil, `{"bytes":"%s","p":"%s"}`, base64.StdEncoding.EncodeToString(data), padding[:1+len(data)%len(padding)])
	return frame("event", "chunk", payload)
}

// converseFrame wraps the members of one ConverseStream event, which carries its padding beside them.
func converseFrame(name, members string) []byte {
	return frame("event", name, fmt.Appendf(nil, `{%s,"p":"%s"}`, members, padding[:1+len(members)%len(padding)]))
}

func exceptionFrame(name string, err *apiError) []byte {
	return frame("exception", name, errorBody(err))
}

func frame(messageType, name string, payload []byte) []byte {
	message := eventstream.Message{Payload: payload}
	message.Headers.Set(":"+messageType+"-type", eventstream.StringValue(name))
	message.Headers.Set(":content-type", eventstream.StringValue("application/json"))
	message.Headers.Set(":message-type", eventstream.StringValue(messageType))
	var out bytes.Buffer
	_ = eventstream.NewEncoder().Encode(&out, message) // short headers into a buffer cannot fail
	return out.Bytes()
}
