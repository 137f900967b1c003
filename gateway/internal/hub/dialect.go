package hub

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/meter"
	"github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Dialect is one way to write requests and replies, whatever envelope carries them.
type Dialect interface {
	// Decode fills a request from its call, for an upstream of another dialect. It refuses by name what the hub
	// cannot hold. The writer answers that caller, and must not keep the call's body alive.
	Decode(request *Request) (ReplyWriter, error)
	// Encode writes a request that came in another dialect. It refuses by name what this one cannot carry.
	// The reader takes the upstream's answer, and must not keep the request's body alive.
	Encode(request *Request) (rawjson.Value, ReplyReader, error)
	// Splice is for an upstream of the caller's own dialect. It fills the request with what rules need to see, calls
	// adapt, and writes only what that changed into the caller's bytes.
	Splice(request *Request, adapt func() error) (rawjson.Value, error)
	// Recode is for a spliced request whose reply must pass through the hub all the same.
	Recode(request *Request) (ReplyReader, ReplyWriter, error)

	// WatchFrame notes what a frame of a streamed reply says about the stream.
	WatchFrame(frame Frame, progress *Progress)
	// ReplyUsage reads the token counts of a whole reply.
	ReplyUsage(reply string) meter.Usage
	// MendReply and MendFrame correct the call ids and the stop reason of a reply, and keep its other bytes.
	MendReply(reply string, mending *Mending)
	MendFrame(frame Frame, mending *Mending)
}

// ReplyReader gives an upstream's reply the Messages shape. One of its methods is used, for one reply.
type ReplyReader interface {
	ReadReply(body rawjson.Value) (message rawjson.Value, err error)
	// ReadFrame gets every frame that reports no failure.
	ReadFrame(frame Frame, emit func(Event) error) error
}

// ReplyWriter writes a reply for a caller. One of its methods is used, for one reply.
type ReplyWriter interface {
	WriteReply(message rawjson.Value) (body rawjson.Value, err error)
	WriteEvent(event Event, emit func(Frame)) error
}
