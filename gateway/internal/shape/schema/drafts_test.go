package schema

import (
	"testing"

	"github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

func TestOlderDrafts(t *testing.T) {
	const current = `{"properties":{"items":{"items":{"type":"string"}},"required":{"exclusiveMinimum":3,"default":null}},"required":["items"]}`
	for before, after := range map[string]string{
		`{"items":[{"type":"string"}],"additionalItems":false}`:                                `{"items":false,"prefixItems":[{"type":"string"}]}`,
		`{"minimum":1,"exclusiveMinimum":true,"maximum":5,"exclusiveMaximum":false}`:           `{"exclusiveMinimum":1,"maximum":5}`,
		`{"required":["a"],"properties":{"a":{"required":true},"b":{"required":true},"c":{}}}`: `{"required":["a","b"],"properties":{"a":{},"b":{},"c":{}}}`,
		`{"anyOf":[{"description":null,"const":null}]}`:                                        `{"anyOf":[{"const":null}]}`,
		current: current,
	} {
		fitter := Fitter{Facts: &v1alpha1.SchemaFacts{OlderDrafts: v1alpha1.Refused}}
		stated := j.Must(before)
		fitted := fitter.Fit(stated)
		g := gomega.NewWithT(t)
		g.Expect(fitted.String()).To(gomega.MatchJSON(after))
		g.Expect(fitted.Same(stated)).To(gomega.Equal(before == after))
	}
}
