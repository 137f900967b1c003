package admission

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/ingress"
	"github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// What a request is charged.
const (
	// OpenCost is for its two connections, their buffers and goroutines.
	OpenCost = 96 << 10
	// copies are the body as read, as planned, and what translating it or a second attempt leaves for the collector.
	copies = 3
	// valueCost is for one JSON value in the parsed tree and in the parser's stack.
	valueCost = 200
)

// A body must arrive at slowestUpload bytes a second, after uploadGrace, since its memory is claimed from the start.
const (
	uploadGrace   = 20 * time.Second
	slowestUpload = 128 << 10
)

// Upload is a request's body, which a slow sender cannot hold open.
type Upload struct {
	request    *http.Request
	controller *http.ResponseController
	start      time.Time
	// read is the size so far, and extended the size at which the deadline last moved.
	read, extended int64
}

// NewUpload starts the clock. It must also run for a request that is refused, since net/http waits for its body.
func NewUpload(w http.ResponseWriter, r *http.Request) *Upload {
	u := &Upload{request: r, controller: http.NewResponseController(w), start: time.Now()}
	if r.ContentLength != 0 {
		u.setDeadline(u.start.Add(uploadGrace))
	}
	return u
}

func (u *Upload) setDeadline(deadline time.Time) {
	_ = u.controller.SetReadDeadline(deadline) // fails only on a closed connection, as the next read will
}

func (u *Upload) Read(p []byte) (int, error) {
	n, err := u.request.Body.Read(p)
	switch u.read += int64(n); {
	case errors.Is(err, io.EOF) || u.read == u.request.ContentLength:
		u.setDeadline(time.Time{})
	case u.read-u.extended > 2*slowestUpload:
		u.extended = u.read
		// A fast start earns no time to stall in.
		earned := min(time.Duration(u.read/slowestUpload)*time.Second, time.Since(u.start))
		u.setDeadline(u.start.Add(uploadGrace + earned))
	}
	return n, err
}

// Discard reads the rest, so that a caller that is still sending gets its answer and not a reset.
func (u *Upload) Discard() {
	if u.request.Header.Get("Expect") == "" || u.read > 0 {
		_, _ = io.CopyN(io.Discard, u, ingress.MaxBody) // the answer is an error either way
	}
}

// ReadAll reads the body, having claimed the memory that serving it takes.
func (u *Upload) ReadAll(claim *Claim) (body []byte, err error) {
	switch size := u.request.ContentLength; {
	case size > ingress.MaxBody:
		return nil, ingress.ErrTooLarge
	case size >= 0:
		if err = claim.Grow(OpenCost + copies*size); err == nil {
			body = make([]byte, size)
			_, err = io.ReadFull(u, body)
		}
	default:
		body, err = u.readUnsized(claim)
	}
	switch {
	case errors.Is(err, errBusy):
		claim.Shrink(0)
		u.Discard()
		return nil, err
	case errors.Is(err, ingress.ErrTooLarge):
		return nil, err
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, apierror.Errorf(http.StatusRequestTimeout, "The request body arrived too slowly.")
	case err != nil:
		return nil, apierror.Invalid("The request body ended early.").Because(err)
	}
	// A small body can hold very many values. Each follows one of these bytes.
	values := bytes.Count(body, []byte(",")) + bytes.Count(body, []byte("[")) + bytes.Count(body, []byte("{"))
	return body, claim.Grow(int64(min(values, rawjson.MaxValues)) * valueCost)
}

func (u *Upload) readUnsized(claim *Claim) ([]byte, error) {
	var body bytes.Buffer
	for step, cost := int64(16<<10), int64(OpenCost); body.Len() <= ingress.MaxBody; step, cost = min(2*step, 1<<20), 0 {
		// A growing buffer is one copy more.
		if err := claim.Grow(cost + (copies+1)*step); err != nil {
			return nil, err
		}
		if _, err := io.CopyN(&body, u, step); errors.Is(err, io.EOF) {
			return body.Bytes(), nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, ingress.ErrTooLarge
}
