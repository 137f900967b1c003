package property_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
)

// mendsPerRequest is how many refusals the gateway mends before it gives up.
const mendsPerRequest = 4

// unlearnable are the refusals of content, of tools and of what decides an answer's meaning. The catalogue can say how
// to do without such a thing, but a refusal must never take it away.
var unlearnable = regexp.MustCompile(strings.Join([]string{
	`doesn't support the image content block`, `Unsupported parameter: '[\w.]+(image_url|input_image)'`, `doesn't support tool use\.`,
}, "|"))

// strangers gives each model a second id that only the catalogue's wildcard rows match, which for that id is the same as
// emptying the catalogue. Mantle is left out, since no refusal states the path under which it serves a model.
func strangers() (known, unknown []target, options bedrocksim.Options) {
	offers := slices.DeleteFunc(bedrocksim.Offers(), func(offer bedrocksim.Offer) bool { return offer.Mantle })
	known, unknown, options.Models = targetsOf("known", offers), targetsOf("unknown", offers), map[string]string{}
	for i := range unknown {
		t, id := &unknown[i], fmt.Sprintf("acme.stranger%d", i)
		if strings.HasPrefix(t.BaseID, "anthropic.") {
			id = fmt.Sprintf("anthropic.claude-stranger%d", i)
		}
		options.Models[id] = t.BaseID
		t.ID = strings.Replace(t.ID, t.BaseID, id, 1)
	}
	return known, unknown, options
}

var _ = Describe("Learning alone", func() {
	It("serves what the catalogue serves, wherever Bedrock's refusals state what is wrong", func() {
		known, unknown, options := strangers()
		b, faults := start(options, slices.Concat(known, unknown)), findings{}
		seed, served, matched, mended := 1_000_000, 0, 0, 0
		for i := range known {
			for range rounds(2) {
				for _, from := range callers {
					seed++
					if !b.send(seed, from, known[i]).taken() {
						continue
					}
					served++
					x := b.send(seed, from, unknown[i])
					x.to.ID += ", like " + x.to.BaseID + ","
					switch {
					case x.taken():
						matched++
						faults.judgeTaken(x)
					case len(x.upstream) <= mendsPerRequest && !unlearnable.MatchString(x.refusal()):
						faults.add(x, "not learned: %s", x.refusal())
					}
					if !x.taken() || len(x.upstream) == 1 {
						continue
					}
					mended++
					if again := b.send(seed, from, unknown[i]); !again.taken() {
						faults.add(again, "served only the first time: %s", again.refusal())
					}
				}
			}
		}
		faults.expectNone()
		AddReportEntry("matched", fmt.Sprintf("%d of %d, of which %d after a refusal", matched, served, mended))
		Expect(matched).To(BeNumerically(">", served*90/100))
		Expect(mended).To(BeNumerically(">", len(known)))
	})
})
