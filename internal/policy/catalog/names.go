package catalog

import (
	_ "embed"
	"strings"
	"sync"
)

//go:embed names.yaml
var namesFile []byte

// naming is how one vendor's own API names its models.
type naming struct {
	// Prefix starts each name. Bedrock puts Vendor before it.
	Prefix string `json:"prefix"`
	Vendor string `json:"vendor"`
	// Dated is set if a name may end in a date, or in a version with no colon.
	Dated bool `json:"dated"`
	// ListShort is set if clients look for the vendor's own names in a list of models.
	ListShort bool `json:"listShort"`
}

var namings = sync.OnceValue(func() []naming { return mustRead[naming]("names.yaml", namesFile) })

// withVendor turns a name of a vendor's own API into Bedrock's.
func withVendor(name string) string {
	for _, n := range namings() {
		if strings.HasPrefix(name, n.Prefix) {
			return n.Vendor + name
		}
	}
	return name
}

// namingOf is the zero naming for a model that has only Bedrock's name.
func namingOf(base string) naming {
	for _, n := range namings() {
		if short, found := strings.CutPrefix(base, n.Vendor); found && strings.HasPrefix(short, n.Prefix) {
			return n
		}
	}
	return naming{}
}

// Spellings are the ways to write a model's name without a prefix or a version, the best known first.
func Spellings(name string) []string {
	switch n := namingOf(name); {
	case n.Vendor == "":
		return []string{name}
	case n.ListShort:
		return []string{name[len(n.Vendor):], name}
	default:
		return []string{name, name[len(n.Vendor):]}
	}
}
