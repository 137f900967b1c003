package plan

import (
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// namespaceSuffix makes an alias that no reply holds by chance, so that it can be taken back without parsing.
const namespaceSuffix = "_client7qx"

// aliasNamespaces renames the tool namespaces of a Responses request that the upstream keeps for itself.
func (p *Plan) aliasNamespaces(request *hub.Request, body j.Value) j.Value {
	reserved := p.To.Model.ReservedNamespaces
	if len(reserved) == 0 {
		return body
	}
	var renamed []string
	var rename func(int, j.Value) j.Value
	rename = func(_ int, object j.Value) j.Value {
		field := "namespace"
		if object.Type() == "namespace" {
			field = "name"
		}
		if i := slices.Index(reserved, object.Get(field).Text()); i >= 0 {
			object = object.Set(field, j.String(reserved[i]+namespaceSuffix))
			if !slices.Contains(renamed, reserved[i]) {
				renamed = append(renamed, reserved[i])
			}
		}
		return object.Set("tools", object.Get("tools").Map(rename))
	}
	body = body.Set("tools", body.Get("tools").Map(rename)).Set("input", body.Get("input").Map(rename))
	body = body.Set("tool_choice", rename(0, body.Get("tool_choice")))
	if renamed == nil {
		return body
	}
	request.Changes.Add(hub.RuleReshaped, "namespace", p.To.Model.Source)
	earlier := p.Edit
	p.Edit = func(reply string) string {
		for _, name := range renamed {
			reply = strings.ReplaceAll(reply, `"`+name+namespaceSuffix+`"`, `"`+name+`"`)
		}
		if earlier != nil {
			return earlier(reply)
		}
		return reply
	}
	return body
}
