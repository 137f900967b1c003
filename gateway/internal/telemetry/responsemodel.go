package telemetry

import (
	"cmp"

	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/meter"
)

// Watch wraps the upstream's dialect to learn which model answered, so that untraced requests do not pay to find out.
func (a *AttemptSpan) Watch(dialect hub.Dialect) hub.Dialect { return modelWatcher{dialect, a} }

type modelWatcher struct {
	hub.Dialect
	attempt *AttemptSpan
}

func (w modelWatcher) WatchFrame(frame hub.Frame, progress *hub.Progress) {
	if w.attempt.responseModel == "" && !progress.Content {
		w.attempt.responseModel = modelIn(frame.Data)
	}
	w.Dialect.WatchFrame(frame, progress)
}

func (w modelWatcher) ReplyUsage(reply string) meter.Usage {
	w.attempt.responseModel = modelIn(reply)
	return w.Dialect.ReplyUsage(reply)
}

// modelIn reads a reply, or the opening of a stream. Converse names no model in either.
func modelIn(data string) string {
	return cmp.Or(gjson.Get(data, "model").Str, gjson.Get(data, "message.model").Str, gjson.Get(data, "response.model").Str)
}
