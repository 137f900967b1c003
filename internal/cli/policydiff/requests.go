package policydiff

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Request is a caller's request, with a gap for the model name in its path or in its body.
type Request struct {
	name   string
	header http.Header
	url    url.URL
	// operation is what follows the model in a path of Bedrock's. Otherwise the model goes between head and tail.
	operation  string
	head, tail []byte
}

// NewRequest makes a request that can be sent under any model name, whichever it names itself.
func NewRequest(name string, target *url.URL, header http.Header, body []byte) (Request, error) {
	r := Request{name: name, header: header, url: *target, head: body}
	if rest, found := strings.CutPrefix(target.Path, "/model/"); found {
		r.operation = "/" + rest[strings.LastIndexByte(rest, '/')+1:]
		return r, nil
	}
	body = bytes.TrimPrefix(body, []byte("\uFEFF"))
	decoder := jsontext.NewDecoder(bytes.NewReader(body), jsontext.AllowInvalidUTF8(true))
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return r, fmt.Errorf("%s is not a JSON object", name)
	}
	r.head, r.tail = []byte(`{"model":`), append([]byte(","), body[decoder.InputOffset():]...)
	for decoder.PeekKind() != '}' {
		key, err := decoder.ReadToken()
		isModel := err == nil && key.String() == "model"
		var value jsontext.Value
		if err == nil {
			value, err = decoder.ReadValue()
		}
		if err != nil {
			return r, fmt.Errorf("%s is not valid JSON: %w", name, err)
		}
		if end := int(decoder.InputOffset()); isModel {
			r.head, r.tail = body[:end-len(value)], body[end:]
		}
	}
	return r, nil
}

func (r Request) to(ctx context.Context, model string) *http.Request {
	target, body := r.url, r.head
	if r.operation != "" {
		target.Path, target.RawPath = "/model/"+model+r.operation, "/model/"+url.PathEscape(model)+r.operation
	} else {
		body = slices.Concat(r.head, encode(model), r.tail)
	}
	header := r.header.Clone()
	if header == nil {
		header = http.Header{}
	}
	return (&http.Request{Method: http.MethodPost, URL: &target, Header: header, Body: io.NopCloser(bytes.NewReader(body))}).WithContext(ctx)
}
