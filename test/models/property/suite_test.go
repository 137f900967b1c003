// Package property_test sends seeded conversations, in every caller's dialect, through a gateway to every simulated model.
package property_test

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

func TestProperties(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Properties of fitting models")
}

// rounds is how many conversations each caller has with each target. OUTCROP_ROUNDS multiplies it, for a longer search.
func rounds(usual int) int {
	times, _ := strconv.Atoi(os.Getenv("OUTCROP_ROUNDS"))
	return usual * max(times, 1)
}

// target is a model by one protocol, and the name of its route.
type target struct {
	bedrocksim.Offer
	name string
}

func (t target) route() string {
	endpoint := "Runtime"
	if t.Mantle {
		endpoint = "Mantle"
	}
	return gatewaytest.Route(t.name, fmt.Sprintf(`models: [%s], targets: [{model: %q, protocol: %s, endpoint: %s}]`, t.name, t.ID, t.API, endpoint))
}

func (t target) String() string { return t.ID + " by " + t.API + when(t.Mantle, " on Mantle") }

func targetsOf(prefix string, offers []bedrocksim.Offer) []target {
	targets := make([]target, len(offers))
	for i, offer := range offers {
		targets[i] = target{offer, prefix + strconv.Itoa(i)}
	}
	return targets
}

// donors are the models whose reasoning a history may hold: signed, encrypted in two ways, and plain in two.
var donors = targetsOf("donor", []bedrocksim.Offer{
	{ID: "us.anthropic.claude-sonnet-4-6", API: "InvokeModel"},
	{ID: "openai.gpt-5.6-sol", API: "Responses", Mantle: true},
	{ID: "us.openai.gpt-5.6-terra", API: "Converse"},
	{ID: "openai.gpt-oss-120b-1:0", API: "Converse"},
	{ID: "openai.gpt-oss-120b", API: "ChatCompletions", Mantle: true},
})

// bench is a gateway with a route to each target.
type bench struct {
	*gatewaytest.Stack
	thoughts map[string][]string
}

func start(options bedrocksim.Options, targets []target, objects ...string) *bench {
	GinkgoHelper()
	objects = append(objects, each(slices.Concat(donors, targets), target.route)...)
	b := &bench{gatewaytest.Start(gatewaytest.Setup{Simulator: options, Objects: objects}), map[string][]string{}}
	question := &conversation{turns: []turn{{"user", []part{{kind: text, word: "Hello"}}}}, effort: "high", limit: 4096}
	for _, from := range callers {
		for _, donor := range donors {
			path, body := from.write(question, donor.name, nil)
			if from.name == "Converse" && donor.API == "InvokeModel" {
				body = `{"additionalModelRequestFields":{"thinking":{"type":"adaptive"}},` + body[1:]
			}
			reply := b.Post(path, body)
			Expect(reply.Status).To(Equal(http.StatusOK), reply.Body)
			reasoning := gjson.Get(reply.Body, from.reasoning).Raw
			b.thoughts[from.name] = append(b.thoughts[from.name], reasoning[1:len(reasoning)-1])
		}
		Expect(b.thoughts[from.name][0]).NotTo(BeEmpty(), "%s got no reasoning to replay", from.name)
	}
	return b
}

// exchange is one conversation's way through the gateway.
type exchange struct {
	*conversation
	seed     int
	from     caller
	to       target
	body     string
	reply    gatewaytest.Reply
	upstream []bedrocksim.Request
}

func (b *bench) send(seed int, from caller, to target) exchange {
	x := exchange{conversation: generate(seed), seed: seed, from: from, to: to}
	var path string
	path, x.body = from.write(x.conversation, to.name, b.thoughts[from.name])
	b.Simulator.Reset()
	x.reply = b.Post(path, x.body)
	x.upstream = b.Simulator.Requests()
	return x
}

func (x exchange) taken() bool { return x.reply.Status == http.StatusOK || x.unheeded() }

// unheeded reports whether the gateway asked for a schema in words, and then failed the reply of a simulator that took
// the request but follows no instructions.
func (x exchange) unheeded() bool {
	return x.schema != "" && strings.Contains(x.reply.Body, "It was asked in words") && x.upstream[len(x.upstream)-1].Status == http.StatusOK
}

// sent is the last body that reached the simulator.
func (x exchange) sent() string {
	if len(x.upstream) == 0 {
		return ""
	}
	return string(x.upstream[len(x.upstream)-1].Body)
}

func (x exchange) refusal() string {
	return when(!x.taken(), x.reply.Get("error.message")+x.reply.Get("message"))
}

// findings gathers faults by kind, so that one run shows every kind, each with its shortest example.
type findings map[string][]exchange

var particulars = regexp.MustCompile(`[\w-]+\.[\w.:-]*\d[\w.:-]*|\d+`)

func (f findings) add(x exchange, format string, args ...any) {
	fault := particulars.ReplaceAllString(fmt.Sprintf(format, args...), "N")
	f[fault] = append(f[fault], x)
}

func (f findings) expectNone() {
	GinkgoHelper()
	var report strings.Builder
	for _, fault := range slices.Sorted(maps.Keys(f)) {
		x := slices.MinFunc(f[fault], func(a, b exchange) int { return len(a.body) - len(b.body) })
		pairings := slices.Compact(slices.Sorted(slices.Values(each(f[fault], func(x exchange) string { return x.from.name + " to " + x.to.API }))))
		fmt.Fprintf(&report, "FAULT, %d times: %s\n  in: %s\n  seed %d, %s to %s, in %d calls: %s\n  changes: %s\n  body: %s\n  sent: %s\n",
			len(f[fault]), fault, strings.Join(pairings, ", "), x.seed, x.from.name, x.to, len(x.upstream), x.refusal(), x.reply.Changes(), x.body, x.sent())
	}
	if len(f) > 0 {
		Fail(report.String())
	}
}
