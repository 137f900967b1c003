package hub

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/admission"
	"github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// A request has claimed memory in proportion to its bytes and its JSON values, which covers any step that edits or
// rewrites each of them once. A step that can make more than that of a small input must say so with these methods.

// Reserve claims memory until the request has been planned.
func (r *Request) Reserve(bytes int64) error {
	if err := r.Call.Memory.Grow(bytes); err != nil {
		return err
	}
	r.reserved += bytes
	return nil
}

// EndPlanning gives back what Reserve claimed.
func (r *Request) EndPlanning() {
	r.Call.Memory.Release(r.reserved)
	r.reserved = 0
}

// ReserveParse comes before parsing JSON that the caller sent inside a string.
func (r *Request) ReserveParse(text string) error {
	return r.Reserve(admission.SizeOf(text).ParseCost())
}

// Quote makes a JSON string of a file's text, in which each control character may become six bytes.
func (r *Request) Quote(text string) (rawjson.Value, error) {
	var controls int64
	for i := range len(text) {
		if text[i] < ' ' {
			controls++
		}
	}
	// The string is copied as it grows, and perhaps once more for the upstream.
	if err := r.Reserve(3 * 6 * controls); err != nil {
		return rawjson.Value{}, err
	}
	return rawjson.String(text), nil
}

// Keep notes that text is copied out of the request for its reply, and so stays in memory while a stream lasts.
func (r *Request) Keep(text string) {
	const entryCost = 128
	r.Kept += entryCost + int64(len(text))
}

// KeepValue is Keep for a parsed value, which the reply may also repeat.
func (r *Request) KeepValue(value rawjson.Value) {
	size := admission.SizeOf(value.String())
	r.Kept += 3*size.Bytes + size.ParseCost()
}

// PassingWriter is a ReplyWriter that keeps nothing of some events. Any other is taken to keep them all.
type PassingWriter interface {
	Passes(event Event) bool
}

// hold adds an event to what the stream holds, unless the writer only passes it on.
func (t *Translation) hold(event Event) {
	const blockCost = 2 << 10
	if writer, ok := t.Writer.(PassingWriter); ok && writer.Passes(event) {
		return
	}
	if event.Kind == BlockStart {
		t.Held += blockCost
	}
	for name, value := range event.Value.Fields() {
		if name != "type" {
			t.Held += admission.ReplyTextCost(value.String())
		}
	}
}
