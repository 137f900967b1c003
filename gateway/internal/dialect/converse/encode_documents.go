package converse

import (
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// document leaves it to the second pass to make a legal name of the title.
func (e *encoder) document(block j.Value) j.Value {
	e.Only(block, "type", "source", "title", "context", "citations", "cache_control")
	citations := e.citationsConfig(block)
	format, source := e.documentSource(e.Need(block, "source", j.KindObject), citations.Exists())
	if format == "pdf" && e.claude && !citations.Exists() {
		e.Lose("pdf_images") // Converse shows Claude only a PDF's text unless citations are on
	}
	return union("document", j.Field("format", j.String(format)),
		j.Field("name", e.Optional(block, "title", j.KindString)), j.Field("source", j.Object(source)),
		j.Field("context", e.Optional(block, "context", j.KindString).OmitEmpty()), j.Field("citations", citations))
}

// citationsConfig is absent unless citations are on, since some models refuse the field.
func (e *encoder) citationsConfig(block j.Value) j.Value {
	config := e.Optional(block, "citations", j.KindObject)
	defer e.Leave(e.Enter("citations", -1))
	e.Only(config, "enabled")
	if !e.Optional(config, "enabled", j.KindBool).True() {
		return j.Value{}
	}
	return config
}

func (e *encoder) documentSource(source j.Value, cited bool) (format string, content j.Member) {
	defer e.Leave(e.Enter("source", -1))
	kind := source.Type()
	if kind == "content" {
		e.Only(source, "type", "content")
		return "txt", j.Field("content", e.passages(source))
	}
	if kind != "base64" && kind != "text" {
		e.RefuseValue(source, "type")
	}
	e.Only(source, "type", "media_type", "data")
	mediaType := source.Get("media_type").Text()
	for candidate, candidateType := range documentTypes {
		if candidateType == mediaType {
			format = candidate
		}
	}
	if format == "" {
		e.RefuseValue(source, "media_type")
	}
	data := e.Need(source, "data", j.KindString)
	switch {
	case kind == "text" && cited:
		return format, j.Field("text", data)
	case kind == "text":
		// Bytes are the one source that every model takes.
		data = j.Base64(data.Text())
	}
	return format, j.Field("bytes", data)
}

func (e *encoder) searchResult(block j.Value) j.Value {
	e.Only(block, "type", "source", "title", "content", "citations", "cache_control")
	return union("searchResult", j.Field("source", e.Need(block, "source", j.KindString)), j.Field("title", e.Need(block, "title", j.KindString)),
		j.Field("content", e.passages(block)), j.Field("citations", e.citationsConfig(block)))
}

// passages are the text blocks of a citable source. Citations count them, so a blank one keeps its place.
func (e *encoder) passages(parent j.Value) j.Value {
	content := e.Content("content", parent.Get("content"))
	passages := make([]j.Value, content.Len())
	for i, item := range content.Items() {
		depth := e.Enter("content", i)
		e.noteInnerMarker(item)
		if passages[i] = e.block(item, inSystem); !passages[i].Exists() {
			passages[i] = e.placeholder()
		}
		e.Leave(depth)
	}
	return j.Array(passages...)
}
