package responses

import (
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

const decodeContentShape = "must be a string or a list of content parts"

// content gives the blocks of a field, without the blank text that Bedrock refuses. Media allows images and files.
func (d *decodeState) content(object j.Value, name string, media bool) (blocks []j.Value) {
	addText := func(text j.Value) {
		if !text.Blank() {
			blocks = append(blocks, hub.Text(text))
		}
	}
	if content := object.Get(name); content.Kind() != j.KindArray {
		if content.Present() && content.Kind() != j.KindString {
			d.Invalid(name, decodeContentShape)
		}
		addText(content)
		return blocks
	}
	d.Each(object, name, func(part j.Value) {
		switch kind := part.Type(); {
		case kind == "input_text" || kind == "output_text" || kind == "text":
			d.Only(part, "type", "text", "annotations", "logprobs", "parsed")
			addText(d.Need(part, "text", j.KindString))
		case kind == "refusal":
			addText(d.Need(part, kind, j.KindString))
		case kind == "input_image" && media:
			d.Only(part, "type", "image_url", "detail")
			block := d.media(part, "image_url")
			if block.Type() != "image" {
				d.Invalid("image_url", "must hold an image, such as data:image/png;base64,…")
			}
			blocks = append(blocks, block)
		case kind == "input_file" && media:
			d.Only(part, "type", "file_data", "filename", "detail")
			blocks = append(blocks, d.media(part, "file_data"))
		default:
			d.RefuseType(part)
		}
	})
	return blocks
}

func (d *decodeState) media(part j.Value, name string) j.Value {
	d.Hint(part.Type()+".detail", part.Get("detail"), "auto")
	source := openai.Source(d.Need(part, name, j.KindString))
	if !source.Exists() {
		d.Invalid(name, "must be a base64 data URL, since Bedrock fetches no other")
	}
	if strings.HasPrefix(source.Get("media_type").Text(), "image/") {
		return j.Typed("image", j.Field("source", source))
	}
	return j.Typed("document", j.Field("source", source), j.Field("title", d.Optional(part, "filename", j.KindString)))
}
