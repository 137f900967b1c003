package upstream_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/outcrop-dev/outcrop/gateway/internal/eventstream"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/upstream"
)

// FuzzStream reads a sound frame of any content and size, and then any bytes. How they are split must not matter.
func FuzzStream(f *testing.F) {
	f.Add("chunk", `{"bytes":"eyJ0eXBlIjoicGluZyJ9"}`, uint16(0), eventstream.AppendEvent(nil, "metadata", "{}"))
	f.Add("chunk", `{"bytes":"?"}`, uint16(1), []byte{})
	f.Add("messageStart", `{}`, uint16(20000), eventstream.AppendException(nil, "throttlingException", `{"message":"m"}`))
	f.Add("metadata", `{}`, uint16(8100), []byte{0, 0, 0})
	read := func(body io.Reader) (frames []hub.Frame, err error) {
		for stream := upstream.NewStream(&http.Response{Body: io.NopCloser(body)}); err == nil; {
			stream.Wait()
			err = stream.Each(func(frame hub.Frame) error { frames = append(frames, frame); return nil })
		}
		return frames, err
	}
	f.Fuzz(func(t *testing.T, name, payload string, padding uint16, tail []byte) {
		name, payload = name[:min(len(name), 100)], payload+strings.Repeat(" ", int(padding))
		first := eventstream.AppendEvent(nil, name, payload)
		wire := slices.Concat(first, tail)
		want, wantErr := read(bytes.NewReader(wire))
		if name != "chunk" && payload != "" && (len(want) == 0 || want[0] != hub.Frame{Name: name, Data: payload}) {
			t.Fatalf("the first frame came as %q, %v", want, wantErr)
		}
		for _, split := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader} {
			if got, err := read(split(bytes.NewReader(wire))); !slices.Equal(got, want) || err.Error() != wantErr.Error() {
				t.Fatalf("split reads gave %q, %v; whole ones %q, %v", got, err, want, wantErr)
			}
		}
		if frames, err := read(bytes.NewReader(first[:len(first)-1])); len(frames) > 0 || !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Fatalf("a cut frame gave %q, %v", frames, err)
		}
	})
}
