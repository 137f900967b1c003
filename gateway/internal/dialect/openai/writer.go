package openai

import (
	"unicode/utf8"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// URLCitation has the fields that both APIs give a web citation of the characters from start to end.
// It is absent for a citation of a document, which neither can ask for.
func URLCitation(citation j.Value, start, end int) j.Value {
	if citation.Type() != hub.WebCitation {
		return j.Value{}
	}
	return j.Object(j.Field("url", citation.Get("url")), j.Field("title", citation.Get("title").Or(j.String(""))),
		j.Field("start_index", j.Int(start)), j.Field("end_index", j.Int(end)))
}

// Characters is the length of a text, as annotations count it.
func Characters(text j.Value) int { return utf8.RuneCountInString(text.Text()) }
