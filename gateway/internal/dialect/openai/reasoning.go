package openai

import (
	"encoding/base64"
	"strings"

	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// sealed marks reasoning that the gateway packed, as against an OpenAI model's own encrypted_content.
const sealed = "outcrop.thinking."

// Seal packs a thinking or redacted_thinking block into a string that clients send back unread.
func Seal(block j.Value) j.Value {
	return j.String(sealed + base64.RawURLEncoding.EncodeToString(block.Bytes()))
}

// IsSealed reports whether a string came from Seal.
func IsSealed(content j.Value) bool { return strings.HasPrefix(content.Text(), sealed) }

// Unseal returns the block that Seal packed, and nothing for any other string.
func (d *Decoder) Unseal(content j.Value) j.Value {
	packed, ours := strings.CutPrefix(content.Text(), sealed)
	data, err := base64.RawURLEncoding.DecodeString(packed)
	if !ours || err != nil {
		return j.Value{}
	}
	d.Fail(d.ReserveParse(j.View(data)))
	if d.Err != nil {
		return j.Value{}
	}
	if block, err := j.Parse(data); err == nil && IsReasoning(block) {
		return block
	}
	return j.Value{}
}

// IsReasoning reports whether a block is of a type that Seal packs.
func IsReasoning(block j.Value) bool {
	return block.Type() == "thinking" || block.Type() == "redacted_thinking"
}
