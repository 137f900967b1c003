package converse

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// documentTypes are the media types of Converse's document formats.
var documentTypes = hub.DocumentTypes

// citationForms pair a Messages citation type, and the names of its fields, with a Converse location.
var citationForms = []struct {
	kind, index, start, end, title string
	location, locationIndex        string
}{
	{"char_location", "document_index", "start_char_index", "end_char_index", "document_title", "documentChar", "documentIndex"},
	{"page_location", "document_index", "start_page_number", "end_page_number", "document_title", "documentPage", "documentIndex"},
	{"content_block_location", "document_index", "start_block_index", "end_block_index", "document_title", "documentChunk", "documentIndex"},
	{"search_result_location", "search_result_index", "start_block_index", "end_block_index", "title", "searchResultLocation", "searchResultIndex"},
}

// encodeCitation is absent for a citation that has no Converse form.
func encodeCitation(citation j.Value) j.Value {
	if citation.Type() == hub.WebCitation {
		return encodeWebCitation(citation)
	}
	for _, form := range citationForms {
		if citation.Type() != form.kind {
			continue
		}
		return j.Object(
			j.Field("title", citation.Get(form.title).OmitNull()), j.Field("source", citation.Get("source").OmitNull()),
			j.Field("sourceContent", j.Array(j.Object(j.Field("text", citation.Get("cited_text"))))),
			j.Field("location", j.Object(j.Field(form.location, j.Object(
				j.Field(form.locationIndex, citation.Get(form.index)),
				j.Field("start", citation.Get(form.start)), j.Field("end", citation.Get(form.end)))))))
	}
	return j.Value{}
}

// decodeCitation is absent for a citation that has no Messages form.
func decodeCitation(citation j.Value) j.Value {
	if citation.Get("location", "web").Present() {
		return decodeWebCitation(citation)
	}
	for _, form := range citationForms {
		if location := citation.Get("location", form.location); location.Present() {
			return j.Typed(form.kind,
				j.Field("cited_text", joinedText(citation.Get("sourceContent"))),
				j.Field(form.index, location.Get(form.locationIndex)), j.Field(form.title, citation.Get("title").Or(j.Null)),
				j.Field(form.start, location.Get("start")), j.Field(form.end, location.Get("end")),
				j.Field("source", citation.Get("source").OmitNull()))
		}
	}
	return j.Value{}
}

// joinedText is the text of a list of {"text":…}.
func joinedText(list j.Value) j.Value {
	parts := make([]j.Value, list.Len())
	for i, item := range list.Items() {
		parts[i] = item.Get("text")
	}
	return j.Concat(parts...)
}
