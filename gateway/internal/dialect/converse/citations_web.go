package converse

import (
	"net/url"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// decodeWebCitation leaves encrypted_index empty, since only Anthropic's own search can make one.
func decodeWebCitation(citation j.Value) j.Value {
	web := citation.Get("location", "web")
	return j.Typed(hub.WebCitation, j.Field("url", web.Get("url").Or(citation.Get("source")).Or(emptyText)),
		j.Field("title", citation.Get("title").Or(web.Get("domain")).Or(j.Null)),
		j.Field("cited_text", joinedText(citation.Get("sourceContent"))), j.Field("encrypted_index", emptyText))
}

func encodeWebCitation(citation j.Value) j.Value {
	web := j.Object(j.Field("url", citation.Get("url")))
	if address, err := url.Parse(citation.Get("url").Text()); err == nil {
		web = web.Set("domain", j.NonEmpty(address.Hostname()))
	}
	cited := j.Object(j.Field("text", citation.Get("cited_text").OmitEmpty())).OmitEmpty()
	return j.Object(j.Field("title", citation.Get("title").OmitNull()), j.Field("sourceContent", j.Array(cited).OmitEmpty()),
		j.Field("location", j.Object(j.Field("web", web))))
}
