package upstream

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// smallBody fits in one write with the headers, which net/http does only for readers of its own kinds.
const smallBody = 3 << 10

// attach gives a request its body, and returns the function that lets go of it. net/http keeps a request for as long
// as its response is open, which for a stream is minutes.
func attach(request *http.Request, body rawjson.Pieces) (release func()) {
	var held atomic.Pointer[rawjson.Pieces]
	open := func() io.Reader { return &payload{pieces: &held} }
	if request.ContentLength = int64(body.Len()); request.ContentLength <= smallBody {
		text := strings.Clone(body.String())
		open = func() io.Reader { return strings.NewReader(text) }
	} else {
		held.Store(&body)
	}
	if request.ContentLength > 0 {
		request.Body = io.NopCloser(open())
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(open()), nil }
	}
	return func() { held.Store(nil) }
}

type payload struct {
	pieces        *atomic.Pointer[rawjson.Pieces]
	index, offset int
}

func (p *payload) Read(dst []byte) (n int, err error) {
	pieces := p.pieces.Load()
	if pieces == nil || p.index == len(*pieces) {
		return 0, io.EOF
	}
	for n < len(dst) && p.index < len(*pieces) {
		piece := (*pieces)[p.index]
		copied := copy(dst[n:], piece[p.offset:])
		if n, p.offset = n+copied, p.offset+copied; p.offset == len(piece) {
			p.index, p.offset = p.index+1, 0
		}
	}
	return n, nil
}

func digest(body rawjson.Pieces) string {
	hash := sha256.New()
	for _, piece := range body {
		hash.Write(unsafe.Slice(unsafe.StringData(piece), len(piece))) // a hash only reads
	}
	return hex.EncodeToString(hash.Sum(nil))
}
