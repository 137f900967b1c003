package hub

import j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"

// ResponsesSignature starts the signature of a thinking block that holds an OpenAI model's encrypted reasoning.
// Only the Responses protocol takes it back.
const ResponsesSignature = "outcrop.responses."

// StorageAdvice tells the users of a client that refers to stored items by default how to stop it.
const StorageAdvice = "with the Vercel AI SDK, set providerOptions: {openai: {store: false}}"

// DocumentTypes are the media types of the documents that Bedrock reads, by their file extension.
var DocumentTypes = map[string]string{
	"pdf":  "application/pdf",
	"txt":  "text/plain",
	"md":   "text/markdown",
	"csv":  "text/csv",
	"html": "text/html",
	"doc":  "application/msword",
	"docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
	"xls":  "application/vnd.ms-excel",
	"xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

// Text makes a text block.
func Text(text j.Value) j.Value { return j.Typed("text", j.Field("text", text)) }

// Blocks gives content as a list, which Messages also lets callers write as one string.
func Blocks(content j.Value) j.Value {
	if content.Kind() == j.KindString {
		return j.Array(Text(content))
	}
	return content
}

// Message makes one turn of a conversation.
func Message(role string, content j.Value) j.Value {
	return j.Object(j.Field("role", j.String(role)), j.Field("content", content))
}

// Role is a turn's speaker.
func Role(message j.Value) string { return message.Get("role").Text() }

// MapBlocks edits each top-level content block of the conversation. An absent result removes the block, and a turn
// that this leaves empty goes too.
func (r *Request) MapBlocks(edit func(block j.Value) j.Value) {
	r.Set("messages", r.Body.Get("messages").Map(func(_ int, message j.Value) j.Value {
		before := message.Get("content")
		after := before.Map(func(_ int, block j.Value) j.Value { return edit(block) })
		switch {
		case after.Same(before):
			return message
		case after.Len() == 0:
			return j.Value{}
		}
		return message.Set("content", after)
	}))
}

// Thinking makes a thinking block. What is absent comes out empty.
func Thinking(text, signature j.Value) j.Value {
	empty := j.String("")
	return j.Typed("thinking", j.Field("thinking", text.Or(empty)), j.Field("signature", signature.Or(empty)))
}
