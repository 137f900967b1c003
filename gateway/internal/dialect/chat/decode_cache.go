package chat

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// marker is an object's cache_control, which some clients add for Claude.
func (d *decoder) marker(object j.Value) j.Value {
	marker := d.Optional(object, "cache_control", j.KindObject)
	d.Unmarked = d.Unmarked && !marker.Present()
	return marker
}

// mark puts an object's cache_control on the last block so far. Reasoning cannot hold one.
func (d *decoder) mark(blocks []j.Value, object j.Value) []j.Value {
	switch marker, last := d.marker(object), len(blocks)-1; {
	case !marker.Present():
	case last < 0 || openai.IsReasoning(blocks[last]):
		d.Lose("cache_control")
	default:
		blocks[last] = blocks[last].Set("cache_control", marker)
	}
	return blocks
}
