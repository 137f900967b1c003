package rules

import (
	"hash/maphash"
	"strconv"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// separateCallIDs renames each call whose id an earlier call of the conversation has, and its result with it, since
// models refuse such a history. The new id depends only on what precedes it, so it is the same on every turn.
func separateCallIDs(r *hub.Request) {
	messages := r.Body.Get("messages")
	if !mayRepeatCallIDs(messages) {
		return
	}
	uses := map[string]int{}
	// waiting holds, by their first id, the ids of the latest calls that have had no result yet.
	waiting := map[string][]string{}
	answered := false
	r.MapBlocks(func(block j.Value) j.Value {
		switch block.Type() {
		case "tool_use":
			if answered {
				clear(waiting)
				answered = false
			}
			first := block.Get("id").Text()
			id := first
			for first != "" && uses[id] > 0 {
				uses[first]++
				id = first + "_" + strconv.Itoa(uses[first])
			}
			uses[id], waiting[first] = 1, append(waiting[first], id)
			if id != first {
				r.Changes.Add(hub.RuleReshaped, "tool_id", "an earlier call with the same id")
				return block.Set("id", j.String(id))
			}
		case "tool_result":
			answered = true
			first := block.Get("tool_use_id").Text()
			if ids := waiting[first]; len(ids) > 0 {
				waiting[first] = ids[1:]
				if ids[0] != first {
					return block.Set("tool_use_id", j.String(ids[0]))
				}
			}
		}
		return block
	})
}

var callIDSeed = maphash.MakeSeed()

// mayRepeatCallIDs is a Bloom filter on the stack, so that the usual conversation allocates nothing.
func mayRepeatCallIDs(messages j.Value) bool {
	var bits [1 << 9]uint64
	for _, message := range messages.Items() {
		for _, block := range message.Get("content").Items() {
			if block.Type() != "tool_use" {
				continue
			}
			hash, seen := maphash.String(callIDSeed, block.Get("id").Text()), true
			for range 4 {
				word, bit := &bits[hash>>6%uint64(len(bits))], uint64(1)<<(hash%64)
				seen, *word, hash = seen && *word&bit != 0, *word|bit, hash>>16
			}
			if seen {
				return true
			}
		}
	}
	return false
}
