package converse

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// noteMarker takes an item's cache marker. Those within one top-level block become one, and the longer life wins.
func (e *encoder) noteMarker(item j.Value) {
	marker := e.Optional(item, "cache_control", j.KindObject)
	for name, value := range marker.Fields() {
		if name != "type" && name != "ttl" && value.Present() {
			e.Lose("cache_control." + name)
		}
	}
	if marker.Exists() && e.marker.Get("ttl").Text() != "1h" {
		e.marker = marker
	}
}

// noteInnerMarker is for a block within a block, where Converse takes no cachePoint.
func (e *encoder) noteInnerMarker(item j.Value) {
	if item.Get("cache_control").Present() {
		e.Changes.Add(hub.RuleReshaped, "cache_control", e.Cause)
	}
}

// mark ends a list with a cachePoint if a marker waits.
func (e *encoder) mark(list []j.Value) []j.Value {
	marker := e.marker
	if !marker.Exists() {
		return list
	}
	e.marker = j.Value{}
	point := union("cachePoint", j.Field("type", j.String("default")), j.Field("ttl", marker.Get("ttl").OmitNull()))
	switch last := len(list) - 1; {
	case last < 0 || list[last].Get("reasoningContent").Exists():
		e.Lose("cache_control")
	case !list[last].Get("cachePoint").Exists():
		return append(list, point)
	case marker.Get("ttl").Text() == "1h":
		list[last] = point
	}
	return list
}
