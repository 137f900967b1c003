package admission

import (
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
)

// MaxBody is the limit on a request's body.
const MaxBody = 32 << 20

// ErrTooLarge refuses a body over MaxBody.
var ErrTooLarge = apierror.Errorf(http.StatusRequestEntityTooLarge, "The request body is over the gateway's limit of %d MiB.", MaxBody>>20)

// A body holds memory while it arrives, so it may fall at most uploadGrace behind a rate of slowestUpload bytes a second.
const (
	uploadGrace   = 20 * time.Second
	slowestUpload = 128 << 10
)

// Upload is a request's body, which a slow sender cannot hold open.
type Upload struct {
	request    *http.Request
	writer     http.ResponseWriter
	controller *http.ResponseController
	memory     *Memory
	start      time.Time
	// read is the size so far, and extended the size at which the deadline last moved.
	read, extended int64
	// whole is set once the body has been read to its end, and admitted if that was for serving it.
	whole, admitted bool

	skipping
}

// NewUpload starts the clock. Close must follow.
func NewUpload(w http.ResponseWriter, r *http.Request, memory *Memory) *Upload {
	u := &Upload{
		request: r, writer: w, controller: http.NewResponseController(w), memory: memory,
		start: time.Now(), whole: r.ContentLength == 0,
	}
	if !u.whole {
		u.setDeadline(u.start.Add(uploadGrace))
	}
	return u
}

func (u *Upload) setDeadline(deadline time.Time) {
	_ = u.controller.SetReadDeadline(deadline) // fails only on a closed connection, as the next read will
}

func (u *Upload) Read(p []byte) (int, error) {
	n, err := u.request.Body.Read(p)
	u.read += int64(n)
	switch {
	case errors.Is(err, io.EOF) || u.read == u.request.ContentLength:
		u.whole = true
		u.setDeadline(time.Time{})
	case u.read-u.extended > 2*slowestUpload:
		u.extended = u.read
		// The deadline is never more than uploadGrace from now, however fast the body has come so far.
		allowed := min(time.Duration(u.read/slowestUpload)*time.Second, time.Since(u.start))
		u.setDeadline(u.start.Add(uploadGrace + allowed))
	}
	return n, err
}

// ReadAll reads the body. The claim then covers the open request and the copies of its bytes.
func (u *Upload) ReadAll(claim *Claim) ([]byte, error) {
	reading := Reading{Claim: claim, Limit: MaxBody, Base: OpenCost(u.request), Copies: bodyCopies}
	body, err := reading.All(u, u.request.ContentLength)
	if err == nil {
		u.admitted = true
		return body, nil
	}
	claim.Shrink(0)
	_, refused := errors.AsType[*apierror.Error](err)
	switch {
	case refused:
		return nil, err
	case errors.Is(err, ErrOverLimit):
		return nil, ErrTooLarge
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, apierror.Errorf(http.StatusRequestTimeout, "The request body arrived too slowly.")
	}
	return nil, apierror.Invalid("The request body ended early.").Because(err)
}
