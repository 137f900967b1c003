package bedrocksim

import (
	"bytes"
	"encoding/base64"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"
	"github.com/tidwall/gjson"
)

const padding = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

const overloadedEvent = `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`

var (
	untypedEvent  = bareEvent(errorBody(errCapacity))
	internalFrame = exceptionFrame("internalServerException", errInternal)

	invokeFraming   = framing{"application/vnd.amazon.eventstream", chunkFrame, internalFrame, chunkFrame([]byte(overloadedEvent)), chunkFrame(errorBody(errCapacity))}
	converseFraming = framing{invokeFraming.contentType, nil, internalFrame, exceptionFrame("serviceUnavailableException", errUnavailable),
		exceptionFrame("modelStreamErrorException", errCapacity)}
	messagesFraming = framing{"text/event-stream", namedEvent, namedEvent(anthropicError(errInternal)), namedEvent([]byte(overloadedEvent)), untypedEvent}
	chatFraming     = framing{messagesFraming.contentType, bareEvent, bareEvent(openAIError(errInternal)), bareEvent(openAIError(errUnavailable)), untypedEvent}
)

func namedEvent(data []byte) []byte {
	return fmt.Appendf(nil, "event: %s\n%s", gjson.GetBytes(data, "type").Str, bareEvent(data))
}

func bareEvent(data []byte) []byte { return fmt.Appendf(nil, "data: %s\n\n", data) }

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
