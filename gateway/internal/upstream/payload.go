package upstream

import (
	"io"
	"net/http"
	"sync/atomic"
)

// payload is a request body that can be let go. net/http keeps a request for as long as its response is open, which
// for a stream is minutes.
type payload struct {
	data atomic.Pointer[[]byte]
}

// attach gives a request its body, and returns the function that lets go of it.
func attach(request *http.Request, data []byte) (release func()) {
	p := new(payload)
	p.data.Store(&data)
	request.ContentLength, request.Body = int64(len(data)), &payloadReader{payload: p}
	request.GetBody = func() (io.ReadCloser, error) { return &payloadReader{payload: p}, nil }
	if len(data) == 0 {
		request.Body, request.GetBody = http.NoBody, nil
	}
	return func() { p.data.Store(nil) }
}

type payloadReader struct {
	*payload
	offset int
}

func (r *payloadReader) Read(dst []byte) (int, error) {
	data := r.data.Load()
	if data == nil || r.offset == len(*data) {
		return 0, io.EOF
	}
	n := copy(dst, (*data)[r.offset:])
	r.offset += n
	return n, nil
}

func (*payloadReader) Close() error { return nil }
