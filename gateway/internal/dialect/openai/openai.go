// Package openai holds what the Chat Completions and Responses dialects share.
package openai

import (
	"cmp"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Source is the Messages source of a data URL. It is absent for any other URL, since Bedrock fetches none.
func Source(url j.Value) j.Value {
	rest, isData := strings.CutPrefix(url.Text(), "data:")
	header, data, _ := strings.Cut(rest, ",")
	header, isBase64 := strings.CutSuffix(header, ";base64")
	if !isData || !isBase64 {
		return j.Value{}
	}
	mediaType, _, _ := strings.Cut(strings.ToLower(header), ";")
	if mediaType == "image/jpg" {
		mediaType = "image/jpeg"
	}
	if text, err := decodeText(mediaType, data); err == nil {
		return j.Typed("text", j.Field("media_type", j.String("text/plain")), j.Field("data", j.String(text)))
	}
	return j.Typed("base64", j.Field("media_type", j.String(mediaType)), j.Field("data", j.String(data)))
}

// decodeText is for the files that Messages takes only as text.
func decodeText(mediaType, data string) (string, error) {
	if !strings.HasPrefix(mediaType, "text/") && mediaType != "application/json" {
		return "", errors.ErrUnsupported
	}
	text, err := base64.StdEncoding.DecodeString(data)
	if err == nil && !utf8.Valid(text) {
		err = errors.ErrUnsupported
	}
	return string(text), err
}

// DataURL is Source in reverse, for a base64 source. It is absent for any other.
func DataURL(source j.Value) j.Value {
	if source.Type() != "base64" {
		return j.Value{}
	}
	return j.Concat(j.String("data:"), source.Get("media_type"), j.String(";base64,"), source.Get("data"))
}

// Input parses a call's arguments. Blank ones are those of a call that has none.
func Input(arguments j.Value) (j.Value, bool) {
	if arguments.Blank() {
		return j.Object(), true
	}
	input, err := j.ParseString(strings.TrimSpace(arguments.Text()))
	return input, err == nil && input.Kind() == j.KindObject
}

// SetEffort says a reasoning effort in the hub's terms. Readable asks for the text of the reasoning.
func SetEffort(r *hub.Request, effort j.Value, readable bool) {
	if effort.Text() == "none" {
		r.Set("thinking", j.Typed("disabled"))
		return
	}
	thinking := j.Typed("adaptive")
	if readable {
		thinking = thinking.Set("display", j.String("summarized"))
	}
	r.Set("thinking", thinking)
	if effort.Present() {
		r.Set("output_config", r.Body.Get("output_config").Set("effort", effort))
	}
}

// sealed marks reasoning that the gateway packed, as against an OpenAI model's own encrypted_content.
const sealed = "outcrop.thinking."

// Seal packs a thinking or redacted_thinking block into a string that clients send back unread.
func Seal(block j.Value) j.Value {
	return j.String(sealed + base64.RawURLEncoding.EncodeToString(block.Bytes()))
}

// IsSealed reports whether a string came from Seal.
func IsSealed(content j.Value) bool { return strings.HasPrefix(content.Text(), sealed) }

// Unseal returns the block that Seal packed, and nothing for any other string.
func Unseal(content j.Value) j.Value {
	packed, ours := strings.CutPrefix(content.Text(), sealed)
	data, err := base64.RawURLEncoding.DecodeString(packed)
	if !ours || err != nil {
		return j.Value{}
	}
	if block, err := j.Parse(data); err == nil && (block.Type() == "thinking" || block.Type() == "redacted_thinking") {
		return block
	}
	return j.Value{}
}

// Usage reads OpenAI's counts, in which the prompt includes what came from the cache.
func Usage(prompt, cached, output int) hub.Usage {
	return hub.Usage{Input: max(prompt-cached, 0), CacheRead: cached, Output: output}
}

// Failure reads an error object that came inside a stream.
func Failure(details gjson.Result) *hub.Error {
	code, kind := details.Get("code").Str, details.Get("type").Str
	status := http.StatusInternalServerError
	switch {
	case strings.HasPrefix(code, "rate_limit") || strings.HasPrefix(kind, "rate_limit"):
		status = http.StatusTooManyRequests
	case code == "context_length_exceeded" || code == "validation_error" || strings.HasPrefix(code, "invalid_") || kind == "invalid_request_error":
		status = http.StatusBadRequest
	}
	failure := hub.Errorf(status, "%s", cmp.Or(details.Get("message").Str, "The model failed."))
	failure.Code, failure.Param = code, details.Get("param").Str
	return failure
}
