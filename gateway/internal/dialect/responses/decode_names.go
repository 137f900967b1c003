package responses

import (
	"crypto/sha256"
	"fmt"
	"strings"

	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// toolName is a tool as its caller knows it.
type toolName struct {
	namespace, name string
	// builtin is set for one of builtinTools, whose name a function may have too.
	builtin bool
}

// toolOrigin is what a call needs to get its caller's form back.
type toolOrigin struct {
	toolName
	custom bool
}

// toolNames puts every namespace's tools into the hub's one.
type toolNames struct {
	flat    map[toolName]string
	origins map[string]toolOrigin
}

func newToolNames() toolNames {
	return toolNames{map[toolName]string{}, map[string]toolOrigin{}}
}

// flatten joins a namespace and a name. Only if another tool has that name already does it add a digest of the pair.
func (n toolNames) flatten(tool toolName) string {
	flat, known := n.flat[tool]
	if known {
		return flat
	}
	if flat = tool.name; tool.namespace != "" {
		flat = tool.namespace + "__" + tool.name
	}
	for n.origins[flat].toolName != (toolName{}) {
		flat = fmt.Sprintf("%s_%.4x", flat, sha256.Sum256(fmt.Appendf(nil, "{%q %q}", tool.namespace, tool.name)))
	}
	n.flat[tool], n.origins[flat] = flat, toolOrigin{toolName: tool}
	return flat
}

// special copies out the tools whose calls are not plain function calls under the hub's name.
func (n toolNames) special() map[string]toolOrigin {
	special := map[string]toolOrigin{}
	for flat, origin := range n.origins {
		if origin.custom || origin.builtin || flat != origin.name {
			special[strings.Clone(flat)] = toolOrigin{toolName{strings.Clone(origin.namespace), strings.Clone(origin.name), origin.builtin}, origin.custom}
		}
	}
	return special
}

// nameOf is the hub's name for the tool that a call or a choice names.
func (d *decoder) nameOf(object j.Value) j.Value {
	if name := strings.TrimSuffix(object.Type(), "_call"); isBuiltin(name) {
		return j.String(d.names.flatten(toolName{name: name, builtin: true}))
	}
	return j.String(d.names.flatten(toolName{namespace: d.Optional(object, "namespace", j.KindString).Text(), name: d.Need(object, "name", j.KindString).Text()}))
}
