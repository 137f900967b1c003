package property_test

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// envelope are the members that say where and how a request goes, which differ by protocol and are never disclosed.
var envelope = []string{"model", "stream", "anthropic_version"}

// effect says which values of a body a change may touch. Both sides are expressions.
type effect struct{ change, paths *regexp.Regexp }

func touches(change, paths string) effect {
	return effect{regexp.MustCompile(`^(?:` + change + `)$`), regexp.MustCompile(paths)}
}

const history = `^(messages|input)\[\]`

var effects = []effect{
	touches(`max_tokens=.*`, `^(max_\w*tokens|inferenceConfig\.maxTokens)$`),
	touches(`dropped=temperature`, `^(inferenceConfig\.)?temperature$`),
	touches(`dropped=top_p`, `^(top_p|inferenceConfig\.topP)$`),
	touches(`.*=stop.*`, `^(stop|stop_sequences|inferenceConfig\.stopSequences)`),
	touches(`thinking=.*|display=.*|dropped=thinking`, `^thinking\.|^output_config\.effort`),
	touches(`effort=.*|dropped=.*effort`, `effort$`),
	touches(`.*=.*(cache_control|cachePoint|prompt_cache_breakpoint).*`, `cache_control|cachePoint|prompt_cache_breakpoint|\(order\)`),
	touches(`dropped=.*strict`, `\.strict$`),
	touches(`dropped=(reasoning_history|unsigned_thinking|thinking_block)`,
		history+`.*(reasoning|thinking|signature|encrypted_content|summary|\.(type|id|status|data)$)|^input\[\]\.content\[\]\.text`),
	touches(`reshaped=system_message`, history+`\.role`),
	touches(`reshaped=system`, `^system|`+history+`\.content\[\]\.text`),
	touches(`reshaped=tool_id`, history+`.*(toolUseId|_id|\.id)$`),
	touches(`reshaped=(tool_turn|tool_result_media)|added=placeholder_text`, history+`(\.role|.*(text|image|document).*| \(order\))$`),
	touches(`dropped=tool_result_(image|document)`, history+`.*(toolResult\.content|content\[\]\.content|output)\[\]`),
	touches(`reshaped=document`, history+`.*(document|file|text|type)`),
	touches(`reshaped=media_type`, history+`.*image_url`),
	touches(`.*=(is_error|.*status)`, history+`.*toolResult\.(status|content)`),
	touches(`reshaped=.*arguments`, history+`.*arguments$`),
	touches(`reshaped=tool_schema`, `(input_schema|inputSchema|parameters)$`),
	touches(`reshaped=output_schema`, `\.schema$`),
	touches(`reshaped=structured_output`, `^(tools|tool_choice|toolConfig|outputConfig|output_config\.format|response_format|text\.format|system|instructions)|^messages\[\]\.(role|content(\[\]\.(text|type))?)$`),
	touches(`.*=(tool_choice|toolChoice).*`, `^(tools|tool_choice|toolConfig)`),
	touches(`.*=max_\w*tokens`, `^(max_\w*tokens|inferenceConfig\.maxTokens)$`),
	touches(`added=beta:.*`, `anthropic_beta`),
	touches(`added=include_usage`, `^stream_options`),
}

// ofReplies are the changes that leave a request's body alone. The header precedes a streamed reply, so it names a filter
// of the reply whether or not that finds anything.
var ofReplies = regexp.MustCompile(`^learned=|^reshaped=(stream|reasoning_tags|call_ids|call_markup)$`)

// schemaPath is where a schema stands, which counts as one value.
var schemaPath = regexp.MustCompile(`\.(input_schema|inputSchema|parameters|schema)$`)

// leaves counts each value of a document by its path, with the indexes of arrays left out.
func leaves(counts map[[2]string]int, path string, value gjson.Result, step int) {
	if value.Type != gjson.JSON || schemaPath.MatchString(path) {
		counts[[2]string{path, value.Raw}] += step
		return
	}
	for key, child := range value.ForEach {
		if value.IsArray() {
			leaves(counts, path+"[]", child, step)
		} else {
			leaves(counts, path+"."+key.Str, child, step)
		}
	}
}

// differences lists the paths at which two bodies hold other values. A member with the same values in other bytes is
// listed as reordered.
func differences(before, after string) []string {
	was, is, paths := gjson.Parse(before).Map(), gjson.Parse(after).Map(), map[string]bool{}
	for _, key := range slices.Concat(slices.Collect(maps.Keys(was)), slices.Collect(maps.Keys(is))) {
		if was[key].Raw == is[key].Raw || slices.Contains(envelope, key) {
			continue
		}
		counts := map[[2]string]int{}
		leaves(counts, key, was[key], 1)
		leaves(counts, key, is[key], -1)
		maps.DeleteFunc(counts, func(leaf [2]string, count int) bool { return count == 0 || leaf[1] == "" })
		if len(counts) == 0 {
			paths[key+"[] (order)"] = true
		}
		for leaf := range counts {
			paths[leaf[0]] = true
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

func explains(change, path string) bool {
	return slices.ContainsFunc(effects, func(e effect) bool { return e.change.MatchString(change) && e.paths.MatchString(path) })
}

func (f findings) judgeDisclosure(x exchange) {
	header, err := url.PathUnescape(x.reply.Changes())
	Expect(err).NotTo(HaveOccurred())
	changes := slices.DeleteFunc(strings.Split(header, ", "), func(change string) bool { return change == "" || ofReplies.MatchString(change) })
	path := x.upstream[len(x.upstream)-1].Path
	streamed := strings.HasSuffix(path, "-stream") || gjson.Get(x.sent(), "stream").Bool()
	if strings.Contains(header, "reshaped=stream") != (streamed != x.stream) {
		f.add(x, "whether the call streams is not as disclosed")
	}
	if strings.Contains(x.reply.Body, "<reason") {
		f.add(x, "a reasoning tag reached the caller")
	}
	paths := differences(x.body, x.sent())
	for _, change := range changes {
		// The same entry stands for renaming the calls in a reply of a model that numbers them afresh.
		if change == "reshaped=tool_id" && len(x.tools) > 0 && x.to.Mantle && x.to.API == "Responses" && !strings.Contains(x.reply.Body, `"call_0"`) {
			continue
		}
		if !slices.ContainsFunc(paths, func(path string) bool { return explains(change, path) }) {
			f.add(x, "%s is disclosed, and changed nothing", change)
		}
	}
	for _, path := range paths {
		if !slices.ContainsFunc(changes, func(change string) bool { return explains(change, path) }) {
			f.add(x, "%s changed, and is not disclosed", path)
		}
	}
}

var _ = DescribeTable("In a call that is not translated, each disclosed change changes bytes and each changed byte is disclosed",
	func(facts, refused string) {
		targets, faults := targetsOf("m", bedrocksim.Offers()), findings{}
		var profile []string
		if facts != "" {
			profile = []string{gatewaytest.Object("ModelProfile", "stated", `models: ["*"], `+facts)}
		}
		b, forbidden := start(bedrocksim.Options{}, targets, profile...), regexp.MustCompile(refused)
		seed, changed, untouched := 2_000_000, 0, 0
		for _, to := range targets {
			for _, from := range callers {
				if !slices.Contains(from.protocols, to.API) {
					continue
				}
				for range rounds(2) {
					seed++
					x := b.send(seed, from, to)
					if !x.taken() || x.unheeded() {
						continue
					}
					if x.reply.Changes() == "" {
						untouched++
					} else {
						changed++
					}
					faults.judgeDisclosure(x)
					for _, path := range differences("{}", x.sent()) {
						if refused != "" && forbidden.MatchString(path) {
							faults.add(x, "%s is refused, and was sent", path)
						}
					}
				}
			}
		}
		faults.expectNone()
		Expect(changed).To(BeNumerically(">", 100))
		Expect(untouched).To(BeNumerically(">", 10))
	},
	Entry("by the catalogue's facts", "", ""),
	Entry("when a profile refuses fields", `fields: {"tools[].cache_control": Refused, "tools[].strict": Refused}`, `tools\[\]\.(cache|(function\.|toolSpec\.)?strict)`),
	Entry("when a profile refuses stops, markers and samplers", `stopSequences: Refused, promptCaching: Refused, sampling: None`,
		`stop|cache_control|cachePoint|prompt_cache_breakpoint|temperature|top_p|topP`),
)
