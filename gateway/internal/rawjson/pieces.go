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

// Equal compares two texts without joining their pieces.
func (p Pieces) Equal(other Pieces) bool {
	if p.Len() != other.Len() {
		return false
	}
	var theirs string
	for _, ours := range p {
		for ours != "" {
			for theirs == "" {
				theirs, other = other[0], other[1:]
			}
			n := min(len(ours), len(theirs))
			if ours[:n] != theirs[:n] {
				return false
			}
			ours, theirs = ours[n:], theirs[n:]
		}
	}
	return true
}

func (p Pieces) String() string { return strings.Join(p, "") }
