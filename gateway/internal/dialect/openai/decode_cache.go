package openai

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Breakpoint is OpenAI's name for a cache marker.
const Breakpoint = "prompt_cache_breakpoint"

// Marker is an object's cache marker: its breakpoint, or the cache_control that some clients add for Claude.
func (d *Decoder) Marker(object j.Value) j.Value {
	marker := d.Optional(object, "cache_control", j.KindObject)
	if !marker.Present() && object.Get(Breakpoint).Present() {
		marker = j.Typed("ephemeral")
		// OpenAI's lifetimes are minimums, and an hour is the longest that a marker can ask for.
		if ttl := d.Need(object, Breakpoint, j.KindObject).Get("ttl").Or(d.Call.Body.Get(cacheOptions, "ttl")); ttl.Present() {
			marker = marker.Set("ttl", j.String("1h"))
			if ttl.Text() != "30m" {
				d.Changes.Lose(hub.RuleReshaped, Breakpoint+".ttl", d.Cause)
			}
		}
	}
	d.Unmarked = d.Unmarked && !marker.Present()
	return marker
}

// Mark puts an object's marker on the last block so far. Reasoning cannot hold one.
func (d *Decoder) Mark(blocks []j.Value, object j.Value) []j.Value {
	switch marker, last := d.Marker(object), len(blocks)-1; {
	case !marker.Present():
	case last < 0 || IsReasoning(blocks[last]):
		d.Lose("cache_control")
	default:
		blocks[last] = blocks[last].Set("cache_control", marker)
	}
	return blocks
}

// ToolResult makes a result of blocks. A marker is taken on the result, and not within it.
func ToolResult(id j.Value, blocks []j.Value, marker j.Value) j.Value {
	for i, block := range blocks {
		marker, blocks[i] = marker.Or(block.Get("cache_control")), block.Delete("cache_control")
	}
	return j.Typed("tool_result", j.Field("tool_use_id", id), j.Field("content", j.Array(blocks...).OmitEmpty()), j.Field("cache_control", marker))
}

const cacheOptions = "prompt_cache_options"

// SetCacheOptions reads prompt_cache_options, after the output cap.
func (d *Decoder) SetCacheOptions(body j.Value) {
	options := d.Optional(body, cacheOptions, j.KindObject)
	if !options.Present() {
		return
	}
	defer d.Leave(d.Enter(cacheOptions, -1))
	d.Only(options, "mode", "ttl", "prewarm", "comparison_response_id")
	d.Changes.Add(hub.RuleDropped, cacheOptions, d.Cause)
	d.Hint(cacheOptions+".comparison_response_id", options.Get("comparison_response_id"))
	if options.Get("mode").Text() == "explicit" {
		d.Unmarked = false // the caller wants no marker but its own
	}
	if d.Optional(options, "prewarm", j.KindBool).True() {
		d.Set("max_tokens", j.Int(0))
	}
}
