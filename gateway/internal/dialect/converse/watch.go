package converse

import (
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/meter"
)

// WatchFrame looks inside only the last frame, which holds the usage.
func (Dialect) WatchFrame(frame hub.Frame, progress *hub.Progress) {
	switch frame.Name {
	case "messageStart", "contentBlockStart":
	case "messageStop":
		progress.Content, progress.Stopped = true, true
	case "metadata":
		progress.Content, progress.Done = true, progress.Stopped
		progress.Usage = usageOf(gjson.Get(frame.Data, "usage"))
	case "contentBlockDelta", "contentBlockStop":
		progress.Content = true
	default:
		progress.Err = apierror.Untyped(frame.Data)
		progress.Content = progress.Content || progress.Err == nil
	}
}

// ReplyUsage implements hub.Dialect.
func (Dialect) ReplyUsage(reply string) meter.Usage { return usageOf(gjson.Get(reply, "usage")) }

func usageOf(usage gjson.Result) meter.Usage {
	count := func(name string) int { return int(usage.Get(name).Int()) }
	return meter.Usage{
		Input: count("inputTokens"), Output: count("outputTokens"),
		CacheRead: count("cacheReadInputTokens"), CacheWrite: count("cacheWriteInputTokens"),
	}
}
