package policy_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
)

// BenchmarkRoute asks for every route in turn, by exact name and by pattern, so that a large table gets no help from the CPU's cache.
func BenchmarkRoute(b *testing.B) {
	for _, routes := range []int{10, 2000} {
		b.Run(fmt.Sprint("routes=", routes), func(b *testing.B) {
			RegisterTestingT(b)
			manifests := []string{mainGateway}
			var names []string
			for i := range routes {
				team := fmt.Sprint("team-", i)
				manifests = append(manifests, object("ModelRoute", team,
					fmt.Sprintf(`models: [%s, "%[1]s-*"], targets: [{model: anthropic.claude-opus-4-7, inferenceProfile: us}]`, team)))
				names = append(names, team, team+"-code")
			}
			table := compile(manifests...)
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				name := names[i%len(names)]
				route := table.Route(name)
				if _, err := table.Resolve(route, &route.Spec.Targets[0], name, ""); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
