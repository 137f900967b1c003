package shape

import (
	"cmp"
	"strings"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

const markerDetail = "cache_control"

// DropMarkers takes every cache marker out of a request in the hub's shape.
func DropMarkers(r *hub.Request) {
	p := newPass(r, &messagesLayout, r.Body)
	p.dropMarkers()
	r.Body = p.body
}

func (p *pass) dropMarkers() {
	p.mapMarkers(func(j.Value) j.Value {
		p.lose(hub.RuleDropped, markerDetail)
		return j.Value{}
	})
}

// mapMarkers edits each cache marker, in the order in which the model reads them. An absent value removes it.
func (p *pass) mapMarkers(edit func(marker j.Value) j.Value) {
	visit := func(_ int, holder j.Value) j.Value {
		marker := holder.Get(p.marker)
		if !marker.Present() {
			return holder
		}
		if marker = edit(marker); p.markerBlocks && !marker.Exists() {
			return j.Value{}
		}
		return holder.Set(p.marker, marker)
	}
	p.body = p.tools.set(p.body, p.tools.get(p.body).Map(visit))
	p.setSystem(p.body.Get(p.system).Map(visit))
	p.mapBlocks(func(block j.Value, _ kind, _ place) j.Value { return visit(0, block) })
	if !p.markerBlocks {
		p.body = visit(0, p.body)
	}
}

// setSystem leaves out a system prompt that an edit has emptied.
func (p *pass) setSystem(system j.Value) {
	if !system.Same(p.body.Get(p.system)) {
		p.body = p.body.Set(p.system, system.OmitEmpty())
	}
}

// fitMarkers keeps cache markers to the places, lifetimes and number that the model takes.
func (p *pass) fitMarkers() {
	if !p.found.markers && !p.marksPrefix() {
		return
	}
	if refused(p.facts.PromptCaching) {
		p.dropMarkers()
		return
	}
	if !p.flat {
		p.placeMarkers()
	}
	facts := p.facts.CacheMarkers
	count, lastLong, short, misordered := 0, 0, false, false
	p.mapMarkers(func(marker j.Value) j.Value {
		count++
		switch long := isLong(marker); {
		case refused(facts.TTL) && long:
			p.lose(hub.RuleDropped, markerDetail+".ttl")
			return marker.Delete("ttl")
		case refused(facts.TTL) && marker.Get("ttl").Exists():
			p.byModel(hub.RuleDropped, markerDetail+".ttl")
			return marker.Delete("ttl")
		case long:
			lastLong, misordered = count, short
		default:
			short = true
		}
		return marker
	})
	excess := count - cmp.Or(int(facts.Max), p.maxMarkers, count)
	if excess <= 0 && !misordered {
		return
	}
	seen := 0
	p.mapMarkers(func(marker j.Value) j.Value {
		switch seen++; {
		case seen <= excess: // a later marker covers all that comes before it
			p.r.Changes.Lose(hub.RuleDropped, markerDetail, p.r.ProtocolCause())
			return j.Value{}
		case seen < lastLong && !isLong(marker):
			// A long life may not follow a short one. The later marker keeps this part for an hour in any case.
			p.byProtocol(hub.RuleReshaped, markerDetail+".ttl")
			return marker.Set("ttl", j.String("1h"))
		}
		return marker
	})
}

func isLong(marker j.Value) bool { return marker.Get("ttl").Text() == "1h" }

// marksPrefix reports whether there is a marker outside the conversation.
func (p *pass) marksPrefix() bool {
	for _, list := range [...]j.Value{p.tools.get(p.body), p.body.Get(p.system)} {
		for _, item := range list.Items() {
			if item.Get(p.marker).Present() {
				return true
			}
		}
	}
	return p.body.Get(p.marker).Present()
}

// takesMarker reports whether a block can be marked.
func (p *pass) takesMarker(block j.Value) bool {
	facts := &p.facts.CacheMarkers
	switch p.kindOf(block) {
	case kindReasoning, kindMarker:
		return false
	case kindText:
		return !p.isRefusedText(block.Get("text"), false)
	case kindCall, kindResult:
		return facts.OnToolBlocks != v1alpha1.Refused
	case kindDocument:
		return facts.OnTextDocuments != v1alpha1.Refused || strings.HasSuffix(p.mediaOf(block, kindDocument).label, "pdf")
	}
	return block.Exists()
}

// placeMarkers moves each marker from a refused place to the next block that can hold it, or else to the last one.
func (p *pass) placeMarkers() {
	if refused(p.facts.CacheMarkers.OnTools) {
		p.body = p.tools.set(p.body, p.tools.get(p.body).Map(func(_ int, tool j.Value) j.Value {
			if !tool.Get(p.marker).Present() {
				return tool
			}
			p.lose(hub.RuleDropped, markerDetail)
			return tool.Delete(p.marker).OmitEmpty()
		}))
	}
	var moving j.Value
	p.setSystem(p.placeIn(p.body.Get(p.system), &moving))
	p.mapTurns(func(_ int, turn j.Value) j.Value { return turn.Set("content", p.placeIn(turn.Get("content"), &moving)) })
	if !moving.Exists() {
		return
	}
	turns := p.conversation()
	for i := turns.Len() - 1; i >= 0; i-- {
		blocks := p.contentOf(turns.At(i))
		for k := len(blocks) - 1; k >= 0; k-- {
			if !p.takesMarker(blocks[k]) {
				continue
			}
			if p.markerAt(p.blocks(turns.At(i).Get("content")), k).Present() {
				p.byModel(hub.RuleDropped, markerDetail)
				return
			}
			p.byModel(hub.RuleReshaped, markerDetail)
			marked := withBlocks(turns.At(i), blocks[:k], p.appendMarked(nil, blocks[k], moving), blocks[k+1:])
			p.body = p.body.Set(p.turns, turns.SetAt(i, marked))
			return
		}
	}
	p.lose(hub.RuleDropped, markerDetail)
}

// markerAt is the marker of a list's block.
func (p *pass) markerAt(list j.Value, i int) j.Value {
	if p.markerBlocks {
		i++
	}
	return list.At(i).Get(p.marker)
}

func (p *pass) appendMarked(list []j.Value, block, marker j.Value) []j.Value {
	switch {
	case !marker.Present():
		return append(list, block)
	case p.markerBlocks:
		return append(list, block, j.Object(j.Field(p.marker, marker)))
	}
	return append(list, block.Set(p.marker, marker))
}

// placeIn does the work of placeMarkers for one list. Moving holds a marker that still has no place.
func (p *pass) placeIn(content j.Value, moving *j.Value) j.Value {
	if !content.Present() || !moving.Exists() && !p.hasMisplacedMarker(content) {
		return content
	}
	take := func(marker j.Value) {
		if marker.Present() && !isLong(*moving) {
			*moving = marker
		}
	}
	var placed []j.Value
	list := p.blocks(content)
	for i, block := range list.Items() {
		if p.kindOf(block) == kindMarker {
			if i == 0 || p.kindOf(list.At(i-1)) == kindMarker {
				take(block.Get(p.marker))
			}
			continue
		}
		if p.hasInnerMarker(block) {
			block = p.resultContent.set(block, p.resultContent.get(block).Map(func(_ int, inner j.Value) j.Value {
				take(inner.Get(p.marker))
				return inner.Delete(p.marker).OmitEmpty()
			}))
		}
		if !p.takesMarker(block) {
			take(p.markerAt(list, i))
			placed = append(placed, block.Delete(p.marker))
			continue
		}
		if moving.Exists() {
			p.byModel(hub.RuleReshaped, markerDetail)
		}
		take(p.markerAt(list, i))
		placed, *moving = p.appendMarked(placed, block, *moving), j.Value{}
	}
	return j.Array(placed...)
}

func (p *pass) hasMisplacedMarker(list j.Value) bool {
	var previous j.Value
	for _, block := range list.Items() {
		holder := block
		if p.markerBlocks {
			holder = previous
		}
		if block.Get(p.marker).Present() && !p.takesMarker(holder) || p.hasInnerMarker(block) {
			return true
		}
		previous = block
	}
	return false
}

// hasInnerMarker reports whether a tool result holds a marker that cannot stay there.
func (p *pass) hasInnerMarker(block j.Value) bool {
	if !p.markerBlocks && !refused(p.facts.CacheMarkers.OnToolBlocks) || p.kindOf(block) != kindResult {
		return false
	}
	for _, inner := range p.resultContent.get(block).Items() {
		if inner.Get(p.marker).Present() {
			return true
		}
	}
	return false
}
