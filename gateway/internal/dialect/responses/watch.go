package responses

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/meter"
)

// WatchFrame goes by a frame's name, and looks inside a delta only until the first content.
func (Dialect) WatchFrame(frame hub.Frame, progress *hub.Progress) {
	switch frame.Name {
	case "response.completed", "response.incomplete":
		progress.Done, progress.Usage = true, usageOf(gjson.Get(frame.Data, "response.usage"))
	case "response.failed":
		progress.Usage = usageOf(gjson.Get(frame.Data, "response.usage"))
		progress.Err = openai.Failure(gjson.Get(frame.Data, "response.error"))
	case "error", "":
		// The details come nested, or beside the event's type.
		if details := gjson.Get(frame.Data, "error"); details.IsObject() || details.Str != "" {
			progress.Err = openai.Failure(details)
		} else if frame.Name == "error" || gjson.Get(frame.Data, "message").Str != "" {
			progress.Err = openai.Failure(gjson.Parse(frame.Data))
		} else {
			progress.Err = apierror.Untyped(frame.Data)
		}
	case "response.output_item.done":
		progress.Content = true
	default:
		progress.Content = progress.Content || strings.HasSuffix(frame.Name, ".delta") && gjson.Get(frame.Data, "delta").Str != ""
	}
}

// ReplyUsage implements hub.Dialect.
func (Dialect) ReplyUsage(reply string) meter.Usage { return usageOf(gjson.Get(reply, "usage")) }

func usageOf(usage gjson.Result) meter.Usage {
	return openai.Usage(usage, "input_tokens", "output_tokens")
}
