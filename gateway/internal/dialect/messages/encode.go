package messages

import (
	"strconv"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Encode implements hub.Dialect.
func (Dialect) Encode(r *hub.Request) (j.Value, hub.ReplyReader, error) {
	for _, message := range r.Body.Get("messages").Items() {
		if mediaType := unreadableDocument(message.Get("content")); mediaType != "" {
			return j.Value{}, nil, r.Uncarried("a document of type " + strconv.Quote(mediaType))
		}
	}
	return r.Body, new(reader), nil
}

// unreadableDocument is the media type of the first file that is not a PDF, which is all that Messages takes as bytes.
func unreadableDocument(blocks j.Value) string {
	for _, block := range blocks.Items() {
		source := block.Get("source")
		if mediaType := source.Get("media_type").Text(); block.Type() == "document" && source.Type() == "base64" && mediaType != hub.DocumentTypes["pdf"] {
			return mediaType
		}
		if mediaType := unreadableDocument(block.Get("content")); mediaType != "" {
			return mediaType
		}
	}
	return ""
}
