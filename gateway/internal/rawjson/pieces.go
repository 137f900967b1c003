package rawjson

import "strings"

// longSpan is the size from which a span is cheaper to point at than to copy.
const longSpan = 1 << 10

// Pieces is a text in parts. Most of an edited request is long spans of the caller's own bytes, which it shares.
type Pieces []string

// Whole is bytes as one piece. They must not change afterwards.
func Whole(data []byte) Pieces { return Pieces{asString(data)} }

// Pieces is the value as JSON text.
func (v Value) Pieces() Pieces {
	var pieces Pieces
	rest := v.appendShort(make([]byte, 0, 2*longSpan), func(short []byte, long string) []byte {
		pieces = append(pieces, asString(short), long)
		return short[len(short):]
	})
	return append(pieces, asString(rest))
}

// Len is the text's size in bytes.
func (p Pieces) Len() (n int) {
	for _, piece := range p {
		n += len(piece)
	}
	return n
}

func (p Pieces) String() string { return strings.Join(p, "") }
