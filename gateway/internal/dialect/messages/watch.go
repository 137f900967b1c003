package messages

import (
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
)

// WatchFrame looks inside only the few frames that are not content.
func (Dialect) WatchFrame(frame hub.Frame, progress *hub.Progress) {
	switch frame.Name {
	case "ping":
	case "message_start":
		progress.Usage = usageOf(gjson.Get(frame.Data, "message.usage"), progress.Usage)
	case "message_delta":
		progress.Content, progress.Usage = true, usageOf(gjson.Get(frame.Data, "usage"), progress.Usage)
	case "message_stop":
		progress.Content, progress.Done = true, true
	case "error":
		failure := gjson.Get(frame.Data, "error")
		errorType := hub.ErrorType(failure.Get("type").Str)
		progress.Err = &hub.Error{Status: hub.StatusOf(errorType), Type: errorType, Message: failure.Get("message").Str}
	default:
		progress.Content = true
	}
}

// ReplyUsage implements hub.Dialect.
func (Dialect) ReplyUsage(reply string) hub.Usage {
	return usageOf(gjson.Get(reply, "usage"), hub.Usage{})
}

// usageOf updates earlier counts, since a stream reports running totals and may leave some out.
func usageOf(counts gjson.Result, usage hub.Usage) hub.Usage {
	counts.ForEach(func(name, count gjson.Result) bool {
		if count.Type != gjson.Number {
			return true
		}
		switch name.Str {
		case "input_tokens":
			usage.Input = int(count.Int())
		case "output_tokens":
			usage.Output = int(count.Int())
		case "cache_read_input_tokens":
			usage.CacheRead = int(count.Int())
		case "cache_creation_input_tokens":
			usage.CacheWrite = int(count.Int())
		}
		return true
	})
	return usage
}
