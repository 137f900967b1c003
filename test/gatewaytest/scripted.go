package gatewaytest

import (
	"bytes"
	"encoding/base64"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"
)

// Script is an exact reply. A frame is "name payload": a name that ends in Exception makes an exception frame, and
// the payload of a chunk is put in base64.
type Script struct {
	Unary  string
	Frames []string
}

// Upstream is for Setup. The simulator still records and judges each request, and its refusal stands.
func (s *Script) Upstream(simulator http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		verdict := httptest.NewRecorder()
		simulator.ServeHTTP(verdict, r)
		maps.Copy(w.Header(), verdict.Header())
		w.Header().Del("Content-Length")
		w.WriteHeader(verdict.Code)
		switch {
		case verdict.Code != http.StatusOK:
			_, _ = verdict.Body.WriteTo(w)
		case !strings.HasSuffix(r.URL.Path, "-stream"):
			_, _ = io.WriteString(w, s.Unary)
		default:
			for _, frame := range s.Frames {
				_, _ = w.Write(Frame(frame)) // the gateway may hang up early
			}
		}
	})
}

// Frame encodes one frame, written as in a Script.
func Frame(frame string) []byte {
	var message eventstream.Message
	name, payload, _ := strings.Cut(frame, " ")
	kind := "event"
	if strings.HasSuffix(name, "Exception") {
		kind = "exception"
	} else if name == "chunk" {
		payload = `{"bytes":"` + base64.StdEncoding.EncodeToString([]byte(payload)) + `"}`
	}
	message.Headers.Set(":message-type", eventstream.StringValue(kind))
	message.Headers.Set(":"+kind+"-type", eventstream.StringValue(name))
	message.Headers.Set(":content-type", eventstream.StringValue("application/json"))
	message.Payload = []byte(payload)
	var wire bytes.Buffer
	_ = eventstream.NewEncoder().Encode(&wire, message) // a buffer takes anything
	return wire.Bytes()
}
