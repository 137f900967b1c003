package bedrocksim

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
)

const (
	defaultCompactTrigger = 150_000
	minCompactTrigger     = 50_000
)

// isSummary is false for the block of a compaction that failed, which replaces nothing.
func (b block) isSummary() bool { return b.kind == kindCompaction && b.text != "" }

// lastSummary is the index of the first message that the model reads. A summary replaces all before it.
func (c *conversation) lastSummary() int {
	for i, m := range slices.Backward(c.messages) {
		if slices.ContainsFunc(m.blocks, block.isSummary) {
			return i
		}
	}
	return 0
}

// afterSummary leaves out the compaction block that a reply can open with.
func afterSummary(blocks []block) []block {
	if len(blocks) > 0 && blocks[0].kind == kindCompaction {
		return blocks[1:]
	}
	return blocks
}

func signSummary(text string) string {
	return base64.StdEncoding.EncodeToString(mac(sealKey, []byte(kindCompaction+":"+text)))
}

func (c *conversation) checkSummary(i, j int, b block) *apiError {
	switch {
	case b.signature == "":
	case !c.hasBeta(betaCompact):
		return extraInput(fmt.Sprintf("messages.%d.content.%d.compaction.signature", i, j))
	case i > 0 || j > 0:
		return invalid("messages.%d.content.%d: a signed `compaction` block must come first, in place of the messages that it summarizes", i, j)
	case b.signature != signSummary(b.text):
		return invalid("messages.%d.content.%d: Invalid `signature` in `compaction` block", i, j)
	}
	return nil
}

// compact opens the reply with a summary if one is due, and returns the seal for the thinking that follows.
func (r *reply) compact(next seal) seal {
	c := r.request
	edit := c.edit(editCompact)
	due := r.steering.compact || r.usage.input > cmp.Or(edit.Get("trigger.value").Int(), defaultCompactTrigger)
	if !c.summarize && (!edit.Exists() || !due) {
		return next
	}
	summary := replyBlock{block: block{kind: kindCompaction, text: fmt.Sprintf("Simulated summary of %d messages.", len(c.messages))}}
	if c.summarize {
		summary.signature = signSummary(summary.text)
	} else {
		summary.deltas = []string{summary.text} // Bedrock sends it in one piece
	}
	r.blocks = append(r.blocks, summary)
	r.summarizing = &usage{input: r.usage.input, output: countTokens([]block{summary.block})}
	if c.summarize || edit.Get("pause_after_compaction").Bool() {
		r.stopReason, r.usage = stopCompaction, usage{}
		return next
	}
	rest := conversation{system: c.system, tools: c.tools, messages: []message{{blocks: []block{summary.block}}}}
	r.usage.input = rest.inputTokens()
	history := newPrefix(c)
	history.add(roleAssistant, summary.block)
	return seal{model: next.model, prefix: history.sum()}
}

// renderIterations is the member of usage that alone counts the pass that made a summary.
func renderIterations(r *reply) string {
	if r.summarizing == nil {
		return ""
	}
	passes := fmt.Sprintf(`{"type":"compaction",%s}`, renderUsage(*r.summarizing))
	if r.stopReason != stopCompaction {
		passes += fmt.Sprintf(`,{"type":"message","model":%s,%s}`, encode(r.model), renderUsage(r.usage))
	}
	return `,"iterations":[` + passes + `]`
}
