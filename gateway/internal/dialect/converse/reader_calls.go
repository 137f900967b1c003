package converse

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// callLimit keeps only a reply's first calls, for a model that cannot be told what the caller ruled out.
type callLimit struct {
	limit, calls int
	// hiding is set while the events of a surplus call go by.
	hiding bool
}

// surplus counts a block, and reports whether it is a call beyond the limit.
func (f *callLimit) surplus(block j.Value) bool {
	if block.Type() != "tool_use" {
		return false
	}
	f.calls++
	return f.calls > f.limit
}

// ending keeps a caller from waiting for a call that it was not given.
func (f *callLimit) ending(message j.Value) j.Value {
	if f.limit == 0 && message.Get("stop_reason").Text() == "tool_use" {
		return message.Set("stop_reason", j.String("end_turn"))
	}
	return message
}

func (f *callLimit) FilterReply(message j.Value) j.Value {
	return f.ending(message.Set("content", message.Get("content").Map(func(_ int, block j.Value) j.Value {
		if f.surplus(block) {
			return j.Value{}
		}
		return block
	})))
}

func (f *callLimit) FilterEvent(event hub.Event) hub.Event {
	switch event.Kind {
	case hub.Start:
		return event
	case hub.Finish:
		event.Value = f.ending(event.Value)
		return event
	case hub.BlockStart:
		f.hiding = f.surplus(event.Value)
	}
	if f.hiding {
		return hub.Event{}
	}
	event.Index -= max(f.calls-f.limit, 0)
	return event
}
