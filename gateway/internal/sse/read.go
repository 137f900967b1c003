package sse

import (
	"bytes"
	"fmt"
)

// Event is one event. Its fields may point into the buffer that it was read from.
type Event struct {
	Name, Data []byte
}

// Next decodes the event at the start of data and returns its size, which is zero if more bytes are needed.
// An event of comments alone has no data.
func Next(data []byte, limit int) (event Event, size int, err error) {
	for rest := data; ; {
		line, after, whole := bytes.Cut(rest, []byte("\n"))
		size = len(data) - len(after)
		if size > limit {
			return Event{}, 0, fmt.Errorf("an event is over the limit of %d bytes", limit)
		}
		if !whole {
			return Event{}, 0, nil
		}
		if rest, line = after, bytes.TrimSuffix(line, []byte("\r")); len(line) == 0 {
			return event, size, nil
		}
		field, value, _ := bytes.Cut(line, []byte(":"))
		switch value = bytes.TrimPrefix(value, []byte(" ")); {
		case string(field) == "event":
			event.Name = value
		case string(field) != "data":
		case event.Data == nil:
			event.Data = value[:len(value):len(value)]
		default:
			event.Data = append(append(event.Data, '\n'), value...)
		}
	}
}
