package chat

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// content appends the blocks of a message's content. Media says whether its role may send images and files.
func (d *decoder) content(blocks []j.Value, message j.Value, media bool) []j.Value {
	if content := message.Get("content"); content.Kind() != j.KindArray {
		if content.Present() && content.Kind() != j.KindString {
			d.Invalid("content", openai.ContentShape)
		}
		return openai.AppendText(blocks, content)
	}
	d.Each(message, "content", func(part j.Value) {
		kind := part.Type()
		switch {
		case kind == "text" || kind == "refusal":
			blocks = openai.AppendText(blocks, d.Need(part, kind, j.KindString))
		case kind == "image_url" && media:
			blocks = append(blocks, d.image(d.Need(part, kind, j.KindObject)))
		case kind == "file" && media:
			blocks = append(blocks, d.file(d.Need(part, kind, j.KindObject)))
		default:
			d.RefuseType(part)
		}
		d.Only(part, "type", kind, "cache_control", openai.Breakpoint)
		blocks = d.Mark(blocks, part)
	})
	return blocks
}

func (d *decoder) image(image j.Value) j.Value {
	defer d.Leave(d.Enter("image_url", -1))
	d.Only(image, "url", "detail")
	if detail := d.Optional(image, "detail", j.KindString).Text(); detail != "" && detail != "auto" {
		d.Lose("image_url.detail")
	}
	return d.Image(image, "url")
}

func (d *decoder) file(file j.Value) j.Value {
	defer d.Leave(d.Enter("file", -1))
	d.Only(file, "file_data", "filename")
	return d.Media(file, "file_data")
}
