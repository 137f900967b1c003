package chat

import (
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

const decodeContentShape = "must be a string or a list of content parts"

// decodeText appends a text block, unless it is blank, which Bedrock refuses.
func decodeText(blocks []j.Value, text j.Value) []j.Value {
	if text.Blank() {
		return blocks
	}
	return append(blocks, hub.Text(text))
}

// content appends the blocks of a message's content. Media says whether its role may send images and files.
func (d *decodeState) content(blocks []j.Value, message j.Value, media bool) []j.Value {
	if content := message.Get("content"); content.Kind() != j.KindArray {
		if content.Present() && content.Kind() != j.KindString {
			d.Invalid("content", decodeContentShape)
		}
		return decodeText(blocks, content)
	}
	d.Each(message, "content", func(part j.Value) {
		kind := part.Type()
		switch {
		case kind == "text" || kind == "refusal":
			blocks = decodeText(blocks, d.Need(part, kind, j.KindString))
		case kind == "image_url" && media:
			blocks = append(blocks, d.image(d.Need(part, kind, j.KindObject)))
		case kind == "file" && media:
			blocks = append(blocks, d.file(d.Need(part, kind, j.KindObject)))
		default:
			d.RefuseType(part)
		}
		d.Only(part, "type", kind, "cache_control")
		blocks = d.mark(blocks, part)
	})
	return blocks
}

func (d *decodeState) image(image j.Value) j.Value {
	defer d.Leave(d.Enter("image_url", -1))
	d.Only(image, "url", "detail")
	if detail := d.Optional(image, "detail", j.KindString).Text(); detail != "" && detail != "auto" {
		d.Lose("image_url.detail")
	}
	source := d.source(image, "url")
	if !decodeIsImage(source) {
		d.Invalid("url", "must hold an image, such as data:image/png;base64,…")
	}
	return j.Typed("image", j.Field("source", source))
}

func (d *decodeState) file(file j.Value) j.Value {
	defer d.Leave(d.Enter("file", -1))
	d.Only(file, "file_data", "filename")
	source := d.source(file, "file_data")
	if decodeIsImage(source) {
		return j.Typed("image", j.Field("source", source))
	}
	return j.Typed("document", j.Field("source", source), j.Field("title", d.Optional(file, "filename", j.KindString).OmitEmpty()))
}

func (d *decodeState) source(object j.Value, name string) j.Value {
	source := openai.Source(d.Need(object, name, j.KindString))
	if !source.Exists() {
		d.Invalid(name, "must be a base64 data URL, since Bedrock fetches no other")
	}
	return source
}

func decodeIsImage(source j.Value) bool {
	return strings.HasPrefix(source.Get("media_type").Text(), "image/")
}
