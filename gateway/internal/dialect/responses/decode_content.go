package responses

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// content gives the blocks of a field, without the blank text that Bedrock refuses. Media allows images and files.
func (d *decoder) content(object j.Value, name string, media bool) (blocks []j.Value) {
	if content := object.Get(name); content.Kind() != j.KindArray {
		if content.Present() && content.Kind() != j.KindString {
			d.Invalid(name, openai.ContentShape)
		}
		return openai.AppendText(nil, content)
	}
	d.Each(object, name, func(part j.Value) {
		switch kind := part.Type(); {
		case kind == "input_text" || kind == "output_text" || kind == "text":
			d.Only(part, "type", "text", "annotations", "logprobs", "parsed", "cache_control", openai.Breakpoint)
			blocks = openai.AppendText(blocks, d.Need(part, "text", j.KindString))
		case kind == "refusal":
			blocks = openai.AppendText(blocks, d.Need(part, kind, j.KindString))
		case kind == "input_image" && media:
			d.Only(part, "type", "image_url", "detail", "cache_control", openai.Breakpoint)
			d.Hint("input_image.detail", part.Get("detail"), "auto")
			blocks = append(blocks, d.Image(part, "image_url"))
		case kind == "input_file" && media:
			d.Only(part, "type", "file_data", "filename", "detail", "cache_control", openai.Breakpoint)
			d.Hint("input_file.detail", part.Get("detail"), "auto")
			blocks = append(blocks, d.Media(part, "file_data"))
		default:
			d.RefuseType(part)
		}
		blocks = d.Mark(blocks, part)
	})
	return blocks
}
