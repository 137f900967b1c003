package converse

import (
	"cmp"
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

func (d *decoder) blocks(list j.Value) j.Value {
	return d.marked(list, func(block j.Value) j.Value {
		decoded := d.block(block)
		// Within the dialect a block goes back as it came. Rules have business only with thinking and system text.
		if d.Translation == nil && !block.Get("text").Exists() && decoded.Type() != "thinking" {
			return j.Typed("converse_block", j.Field("block", block))
		}
		return decoded
	})
}

// marked decodes a list in which a cachePoint marks the item before it.
func (d *decoder) marked(list j.Value, decode func(j.Value) j.Value) j.Value {
	if list.Kind() != j.KindArray {
		return list
	}
	items := make([]j.Value, 0, list.Len())
	for _, item := range list.Items() {
		point := item.Get("cachePoint")
		if !point.Present() {
			items = append(items, decode(item))
			continue
		}
		// Messages has no marker on thinking, nor one that stands alone.
		last := len(items) - 1
		if last < 0 || strings.HasSuffix(items[last].Type(), "thinking") {
			if d.Translation == nil {
				items = append(items, j.Typed("converse_block", j.Field("block", item)))
			}
			d.reshaped.Lose(hub.RuleDropped, "cachePoint", d.ProtocolCause())
			continue
		}
		items[last] = items[last].Set("cache_control", j.Typed("ephemeral", j.Field("ttl", point.Get("ttl").OmitNull())))
	}
	return j.Array(items...)
}

func (d *decoder) block(block j.Value) j.Value {
	if block.Kind() != j.KindObject || block.Len() != 1 {
		d.noteForeign("a content block without exactly one field")
		return j.Null
	}
	for name, value := range block.Fields() {
		if decoded := d.variant(name, value); decoded.Exists() {
			return decoded
		}
		d.noteForeign(name + " block")
	}
	return j.Null
}

func (d *decoder) variant(name string, value j.Value) j.Value {
	switch name {
	case "text":
		return hub.Text(value)
	case "json":
		return hub.Text(j.String(value.String()))
	case "image":
		d.only(value, "image.", "format", "source")
		d.only(value.Get("source"), "image.source.", "bytes")
		return j.Typed("image", j.Field("source", base64Source("image/"+value.Get("format").Text(), value.Get("source", "bytes"))))
	case "document":
		return j.Typed("document", j.Field("source", d.documentSource(value)), j.Field("title", value.Get("name")),
			j.Field("context", value.Get("context").OmitNull()), j.Field("citations", value.Get("citations").OmitNull()))
	case "searchResult":
		return j.Typed("search_result", j.Field("source", value.Get("source")), j.Field("title", value.Get("title")),
			j.Field("content", d.blocks(value.Get("content"))), j.Field("citations", value.Get("citations").OmitNull()))
	case "toolUse":
		d.ownTool(name, value)
		return j.Typed("tool_use", j.Field("id", value.Get("toolUseId")), j.Field("name", value.Get("name")),
			j.Field("input", value.Get("input").Or(j.Object())))
	case "toolResult":
		d.ownTool(name, value)
		result := j.Typed("tool_result", j.Field("tool_use_id", value.Get("toolUseId")), j.Field("content", d.blocks(value.Get("content")).OmitEmpty()))
		if value.Get("status").Text() == "error" {
			result = result.Set("is_error", j.Bool(true))
		}
		return result
	case "reasoningContent":
		if data := value.Get("redactedContent"); data.Present() {
			return j.Typed("redacted_thinking", j.Field("data", data))
		}
		return j.Typed("thinking", j.Field("thinking", value.Get("reasoningText", "text").Or(j.String(""))),
			j.Field("signature", value.Get("reasoningText", "signature").Or(j.String(""))))
	case "toolAddition", "toolRemoval":
		return d.toolChange(name, value.Get("tool"))
	case "citationsContent":
		citations := value.Get("citations").Map(func(_ int, citation j.Value) j.Value { return decodeCitation(citation) })
		return hub.Text(joinedText(value.Get("content"))).Set("citations", citations.OmitEmpty())
	}
	return j.Value{}
}

// ownTool notes the call or result of a tool that Bedrock ran itself.
func (d *decoder) ownTool(name string, block j.Value) {
	if kind := block.Get("type").Text(); kind != "" && kind != "tool_use" && kind != "tool_result" {
		d.noteForeign(name + ".type")
	}
}

// toolChange is absent where the call can still go by Converse, which takes the block as it is.
func (d *decoder) toolChange(name string, tool j.Value) j.Value {
	if d.To.Automatic && d.To.Endpoint == v1alpha1.EndpointRuntime || tool.Get("serverName").Present() {
		return j.Value{}
	}
	return j.Typed("tool_"+strings.ToLower(strings.TrimPrefix(name, "tool")), j.Field("tool", j.Typed("tool_reference", j.Field("name", tool.Get("name")))))
}

func base64Source(mediaType string, data j.Value) j.Value {
	return j.Typed("base64", j.Field("media_type", j.String(mediaType)), j.Field("data", data))
}

// documentSource gives the forms that Messages has: a PDF, plain text, or blocks. Bedrock converts office formats
// only for Converse.
func (d *decoder) documentSource(document j.Value) j.Value {
	source, format := document.Get("source"), document.Get("format").Text()
	d.only(source, "document.source.", "bytes", "text", "content")
	text := source.Get("text")
	switch {
	case d.Translation == nil:
		return j.Null
	case source.Get("content").Present():
		return j.Typed("content", j.Field("content", d.blocks(source.Get("content"))))
	case text.Present():
	case format == "pdf":
		return base64Source(documentTypes[format], source.Get("bytes"))
	default:
		data, err := base64.StdEncoding.DecodeString(source.Get("bytes").Text())
		if err != nil || !utf8.Valid(data) || !strings.HasPrefix(documentTypes[format], "text/") {
			d.noteForeign("a document of format " + format + " that is neither a PDF nor UTF-8 text")
		}
		text, err = d.Quote(j.View(data))
		d.refusal = cmp.Or(d.refusal, err)
	}
	return j.Typed("text", j.Field("media_type", j.String("text/plain")), j.Field("data", text))
}
