package responses

import (
	"crypto/sha256"
	"fmt"
	"strings"

	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// decodeName is a tool as its caller knows it.
type decodeName struct{ namespace, name string }

// decodeOrigin is what a call needs to get its caller's form back.
type decodeOrigin struct {
	decodeName
	custom bool
}

// decodeNames puts every namespace's tools into the hub's one.
type decodeNames struct {
	flat    map[decodeName]string
	origins map[string]decodeOrigin
}

func decodeNewNames() decodeNames {
	return decodeNames{map[decodeName]string{}, map[string]decodeOrigin{}}
}

// flatten joins a namespace and a name. Only if another tool has that name already does it add a digest of the pair.
func (n decodeNames) flatten(tool decodeName) string {
	flat, known := n.flat[tool]
	if known {
		return flat
	}
	if flat = tool.name; tool.namespace != "" {
		flat = tool.namespace + "__" + tool.name
	}
	for n.origins[flat].decodeName != (decodeName{}) {
		flat = fmt.Sprintf("%s_%.4x", flat, sha256.Sum256(fmt.Appendf(nil, "%q", tool)))
	}
	n.flat[tool], n.origins[flat] = flat, decodeOrigin{decodeName: tool}
	return flat
}

// special copies out the tools whose calls are not plain function calls under the hub's name.
func (n decodeNames) special() map[string]decodeOrigin {
	special := map[string]decodeOrigin{}
	for flat, origin := range n.origins {
		if origin.custom || flat != origin.name {
			special[strings.Clone(flat)] = decodeOrigin{decodeName{strings.Clone(origin.namespace), strings.Clone(origin.name)}, origin.custom}
		}
	}
	return special
}

// nameOf is the hub's name for the tool that a call or a choice names.
func (d *decodeState) nameOf(object j.Value) j.Value {
	return j.String(d.names.flatten(decodeName{d.Optional(object, "namespace", j.KindString).Text(), d.Need(object, "name", j.KindString).Text()}))
}
