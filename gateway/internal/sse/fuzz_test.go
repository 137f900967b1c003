package sse_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/outcrop-dev/outcrop/gateway/internal/sse"
)

// FuzzNext reads any bytes, and an event that Append wrote before them.
func FuzzNext(f *testing.F) {
	f.Add("ping", `{"a":1}`, []byte(": comment\r\n\r\n"))
	f.Add("", "[DONE]", []byte("event:a\ndata:1\ndata\ndata:  2\nid: 7\n\ndata: next"))
	f.Add("a\nb", "x\r\n\ndata: y", []byte("data: cut\n"))
	oneLine := strings.NewReplacer("\r", " ", "\n", " ")
	f.Fuzz(func(t *testing.T, name, data string, wire []byte) {
		before := bytes.Clone(wire)
		_, size, err := sse.Next(wire, len(wire))
		if err != nil || size > len(wire) || !bytes.Equal(wire, before) {
			t.Fatalf("%q gave size %d, %v, and became %q", before, size, err, wire)
		}
		if size > 0 {
			if _, cut, _ := sse.Next(wire[:size-1], size); cut != 0 {
				t.Fatalf("part of %q was taken for an event", wire[:size])
			}
			if _, _, err := sse.Next(wire, size-1); err == nil {
				t.Fatalf("%q passed a lower limit", wire[:size])
			}
		}
		first := sse.Append(nil, name, data)
		event, size, err := sse.Next(append(first, wire...), len(first))
		if err != nil || size != len(first) || string(event.Name) != oneLine.Replace(name) || string(event.Data) != oneLine.Replace(data) {
			t.Fatalf("%q came back as %q, size %d, %v", first, event, size, err)
		}
	})
}
