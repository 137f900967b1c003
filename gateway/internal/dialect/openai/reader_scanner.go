package openai

// objectScanner follows the brackets of a JSON object that comes in pieces, since Chat does not say when a call ends.
type objectScanner struct {
	depth                  int
	begun, quoted, escaped bool
	// stray is set by anything outside the one object.
	stray bool
}

// scan takes the next piece, and reports whether the object is whole.
func (o *objectScanner) scan(piece string) bool {
	for i := range len(piece) {
		switch c := piece[i]; {
		case o.escaped:
			o.escaped = false
		case o.quoted:
			o.escaped, o.quoted = c == '\\', c != '"'
		case c <= ' ':
		case o.depth == 0:
			o.stray = o.stray || o.begun || c != '{'
			o.begun, o.depth = true, 1
		case c == '"':
			o.quoted = true
		case c == '{':
			o.depth++
		case c == '}':
			o.depth--
		}
	}
	return o.begun && !o.broken()
}

// broken reports whether the pieces so far are neither blank nor one object.
func (o *objectScanner) broken() bool { return o.stray || o.depth > 0 }
