package rawjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Limits on one document. MaxValues bounds the tree, which costs about 80 bytes a value.
const (
	MaxDepth  = 256
	MaxValues = 500_000
)

// Parse checks a document and indexes it in one pass. The value keeps data, which must not change afterwards.
//
// Duplicate keys are an error, because the gateway and Bedrock both read the body and must agree on it. A lone
// surrogate escape, as JavaScript writes after cutting a string inside an emoji, is kept as it is.
func Parse(data []byte) (Value, error) {
	p := parsers.Get().(*parser)
	defer p.release()
	value, err := p.document(data, false)
	// The decoder has one switch for lone surrogates and for bytes that are not UTF-8.
	if err != nil && bytes.Contains(data, []byte(`\u`)) && utf8.Valid(data) {
		return p.document(data, true)
	}
	return value, err
}

// ParseString is Parse for text.
func ParseString(text string) (Value, error) {
	return Parse(ViewBytes(text))
}

// Must parses a literal of the program's own.
func Must(text string) Value {
	value, err := ParseString(text)
	if err != nil {
		panic(err)
	}
	return value
}

type parser struct {
	decoder jsontext.Decoder
	input   bytes.Buffer
	text    string
	// open holds the members of every container that has not closed yet.
	open   []Member
	values int
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

func (p *parser) release() {
	// A pooled parser must not keep a request's body alive.
	p.input, p.text = bytes.Buffer{}, ""
	p.decoder.Reset(&p.input)
	clear(p.open)
	if cap(p.open) <= 4096 {
		parsers.Put(p)
	}
}

func (p *parser) document(data []byte, loneSurrogates bool) (Value, error) {
	clear(p.open)
	p.input, p.text, p.open, p.values = *bytes.NewBuffer(data), asString(data), p.open[:0], 0
	p.decoder.Reset(&p.input, jsontext.AllowInvalidUTF8(loneSurrogates)) // it reads a bytes.Buffer in place
	root, _, err := p.value()
	switch {
	case errors.Is(err, io.EOF):
		return Value{}, errors.New("it is empty")
	case err != nil:
		return Value{}, errors.New(strings.TrimPrefix(err.Error(), "jsontext: "))
	case strings.Trim(p.text[p.offset():], space) != "":
		return Value{}, fmt.Errorf("more text follows the value at offset %d", p.offset())
	}
	root.raw = p.text
	return root, nil
}

func (p *parser) offset() int { return int(p.decoder.InputOffset()) }

// value reads the next value, and says where it starts.
func (p *parser) value() (Value, int, error) {
	if p.values++; p.values > MaxValues {
		return Value{}, 0, fmt.Errorf("it holds more than %d values", MaxValues)
	}
	kind := KindNull
	switch p.decoder.PeekKind() {
	case '{':
		return p.container(KindObject, '}')
	case '[':
		return p.container(KindArray, ']')
	case '"':
		kind = KindString
	case '0':
		kind = KindNumber
	case 't', 'f':
		kind = KindBool
	}
	literal, err := p.decoder.ReadValue()
	if err != nil {
		return Value{}, 0, err
	}
	start := p.offset() - len(literal)
	return Value{raw: p.text[start:p.offset()], kind: kind}, start, nil
}

func (p *parser) container(kind Kind, closer jsontext.Kind) (Value, int, error) {
	if _, err := p.decoder.ReadToken(); err != nil {
		return Value{}, 0, err
	}
	if p.decoder.StackDepth() > MaxDepth {
		return Value{}, 0, fmt.Errorf("it is nested more than %d levels deep", MaxDepth)
	}
	start, first := p.offset()-1, len(p.open)
	for p.decoder.PeekKind() != closer {
		var member Member
		previousEnd := p.offset()
		if kind == KindObject {
			name, err := p.decoder.ReadValue()
			if err != nil {
				return Value{}, 0, err
			}
			member.name = unquote(p.text[p.offset()-len(name) : p.offset()])
		}
		value, valueStart, err := p.value()
		if err != nil {
			return Value{}, 0, err
		}
		member.lead, member.value = p.text[previousEnd:valueStart], value
		p.open = append(p.open, member)
	}
	if _, err := p.decoder.ReadToken(); err != nil {
		return Value{}, 0, err
	}
	value := Value{raw: p.text[start:p.offset()], kind: kind}
	if len(p.open) > first {
		value.members = slices.Clone(p.open[first:])
		clear(p.open[first:])
		p.open = p.open[:first]
	}
	return value, start, nil
}
