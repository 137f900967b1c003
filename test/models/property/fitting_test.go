package property_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// essentials are what the gateway may neither drop nor change, so that a model which lacks one is a reason to refuse.
var essentials = []struct {
	names *regexp.Regexp
	held  func(*conversation) bool
}{
	{regexp.MustCompile(`image`), func(c *conversation) bool { return c.has(image) }},
	{regexp.MustCompile(`document|file`), func(c *conversation) bool { return c.has(pdf) }},
	{regexp.MustCompile(`\btools\b|toolConfig`), func(c *conversation) bool { return len(c.tools) > 0 }},
	{regexp.MustCompile(`tool_choice|toolChoice`), (*conversation).forced},
	{regexp.MustCompile(`output_config\.format|response_format|text\.format|textFormat`), func(c *conversation) bool { return c.schema != "" }},
}

// namesEssential reports whether a refusal names something essential that the conversation holds.
func (x exchange) namesEssential() bool {
	for _, essential := range essentials {
		if essential.held(x.conversation) && essential.names.MatchString(x.refusal()) {
			return true
		}
	}
	return false
}

// judgeTaken wants a whole reply, and the whole conversation upstream.
func (f findings) judgeTaken(x exchange) {
	broken := strings.Contains(x.reply.Body, `"error":{`) || strings.Contains(x.reply.Body, `"type":"error"`) || strings.Contains(x.reply.Body, ":exception-type")
	if (broken || x.stream && !strings.Contains(x.reply.Body, x.from.end)) && !x.unheeded() {
		f.add(x, "the reply is not whole: %q", x.reply.Body[max(0, len(x.reply.Body)-160):])
	}
	sent := x.sent()
	for _, p := range x.parts() {
		switch {
		case p.kind == text && !strings.Contains(sent, p.word):
			f.add(x, "a text is lost")
		case p.kind == note && !strings.Contains(sent, noteText) && !strings.Contains(sent, noteData), p.kind == pdf && !strings.Contains(sent, pdfData):
			f.add(x, "a document is lost")
		}
	}
	if strings.Count(sent, pngData) != strings.Count(x.body, pngData) && !regexp.MustCompile(`dropped=[^,]*(image|media)`).MatchString(x.reply.Changes()) {
		f.add(x, "an image is lost, and no change says so")
	}
}

var _ = Describe("A valid conversation", func() {
	It("is taken by any model and protocol, or refused by the gateway with the field's name", func() {
		targets := targetsOf("m", bedrocksim.Offers())
		b, faults := start(bedrocksim.Options{}, targets), findings{}
		seed, taken := 0, map[target]int{}
		for _, to := range targets {
			for _, from := range callers {
				for range rounds(3) {
					seed++
					switch x := b.send(seed, from, to); {
					case x.taken():
						taken[to]++
						faults.judgeTaken(x)
					case strings.HasPrefix(x.refusal(), "prompt is too long"): // a few images fill the smallest window
					case len(x.upstream) > 0:
						faults.add(x, "Bedrock refused: %s", x.refusal())
					case x.reply.Status != http.StatusBadRequest || !x.namesEssential():
						faults.add(x, "the gateway refused: %s", x.refusal())
					}
				}
			}
		}
		faults.expectNone()
		total := 0
		for _, to := range targets {
			Expect(taken[to]).To(BeNumerically(">", 0), "%s took nothing", to)
			total += taken[to]
		}
		AddReportEntry("taken", fmt.Sprintf("%d of %d, on %d targets", total, seed, len(targets)))
		Expect(total).To(BeNumerically(">", seed*85/100))
	})

	It("reaches every model that the catalogue names, by one route on Auto", func() {
		stack := gatewaytest.Start(gatewaytest.Setup{})
		var unserved []string
		for _, name := range catalog.Builtin().Names() {
			if slices.ContainsFunc([]string{"embed", "rerank"}, func(kind string) bool { return strings.Contains(name, kind) }) {
				continue
			}
			reply := stack.Post("/v1/chat/completions", fmt.Sprintf(`{"model":%q,"messages":[{"role":"user","content":"Hello"}]}`, name))
			if reply.Status != http.StatusOK {
				unserved = append(unserved, name+": "+reply.Get("error.message"))
			}
		}
		Expect(strings.Join(unserved, "\n")).To(BeEmpty())
	})
})
