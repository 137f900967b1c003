package converse

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

// Splice implements hub.Dialect.
func (Dialect) Splice(r *hub.Request, adapt func() error) (body j.Value, err error) {
	d := decoder{Request: r}
	if err := d.decode(); err != nil {
		return body, err
	}
	before, betas := r.Body, r.Betas
	if err := adapt(); err != nil {
		return body, err
	}
	body = r.Call.Body
	for name := range overlayNames(before, r.Body) {
		if old, now := before.Get(name), r.Body.Get(name); !old.Same(now) {
			if body, err = spliceField(r, body, name, old, now); err != nil {
				return body, err
			}
		}
	}
	if !j.Strings(betas).Lists(r.Betas) {
		body = setWithin(body, additionalFields, "anthropic_beta", j.Strings(r.Betas).OmitEmpty())
	}
	return spliceOptions(body, r.Options)
}

const additionalFields = "additionalModelRequestFields"

// overlayNames ranges over the field names of two objects, once each.
func overlayNames(before, after j.Value) func(func(string) bool) {
	return func(yield func(string) bool) {
		for name := range before.Fields() {
			if !yield(name) {
				return
			}
		}
		for name := range after.Fields() {
			if !before.Get(name).Exists() && !yield(name) {
				return
			}
		}
	}
}

func setWithin(body j.Value, object, name string, value j.Value) j.Value {
	return body.Set(object, body.Get(object).Set(name, value))
}

// spliceField writes one changed field of the hub back where the caller had it.
func spliceField(r *hub.Request, body j.Value, name string, old, now j.Value) (_ j.Value, err error) {
	switch {
	case name == "messages":
		now, err = spliceMessages(r, old, now)
		return body.Set(name, now), err
	case name == "system":
		now, err = encodeSystem(r, now)
		return body.Set(name, now), err
	case name == "thinking":
		body = setWithin(body, additionalFields, "reasoning_config", j.Value{})
	case name == "output_config":
		if body.Get("outputConfig", "effort").Present() {
			body, now = setWithin(body, "outputConfig", "effort", now.Get("effort")), now.Delete("effort")
		}
		if body.Get("outputConfig", "textFormat").Present() {
			now = now.Delete("format")
		}
		now = now.OmitEmpty()
	case name == "tools" && !body.Get(additionalFields, name).Exists():
		return setWithin(body, "toolConfig", name, spliceTools(body.Get("toolConfig", name), now)), nil
	}
	for _, field := range inferenceFields {
		if field.messages == name && (old.Same(body.Get("inferenceConfig", field.converse)) || !old.Exists()) {
			return setWithin(body, "inferenceConfig", field.converse, now), nil
		}
	}
	return setWithin(body, additionalFields, name, now), nil
}

// spliceTools carries over the one edit that a rule can make to a toolSpec: removing strict.
func spliceTools(tools, now j.Value) j.Value {
	next := -1
	return tools.Map(func(_ int, tool j.Value) j.Value {
		if tool.Get("cachePoint").Present() {
			return tool
		}
		if next++; now.At(next).Get("strict").Exists() {
			return tool
		}
		return setWithin(tool, "toolSpec", "strict", j.Value{})
	})
}

// spliceMessages keeps the caller's bytes for each turn that no rule touched, unless it must join one that was.
func spliceMessages(r *hub.Request, old, now j.Value) (j.Value, error) {
	originals := r.Call.Body.Get("messages")
	var runs [][]j.Value // of turns with one role
	next := 0
	for _, message := range now.Items() {
		// Rules edit and remove turns but never reorder them, and seldom remove more than a few in a row.
		turn := j.Value{}
		for i := next; i < min(old.Len(), next+8) && !turn.Exists(); i++ {
			if old.At(i).Same(message) {
				turn, next = originals.At(i), i
			}
		}
		if next++; !turn.Exists() {
			encoded, err := encodeMessages(r, j.Array(message))
			if err != nil {
				return encoded, err
			}
			turn = encoded.At(-1)
		}
		if last := len(runs) - 1; last >= 0 && hub.Role(runs[last][0]) == hub.Role(turn) {
			runs[last] = append(runs[last], turn)
		} else {
			runs = append(runs, []j.Value{turn})
		}
	}
	turns := make([]j.Value, len(runs))
	for i, run := range runs {
		var joined []j.Value
		for _, turn := range run[1:] {
			joined = append(joined, turn.Get("content").List()...)
		}
		if turns[i] = run[0]; len(joined) > 0 {
			turns[i] = run[0].Set("content", run[0].Get("content").Append(joined...))
		}
	}
	return j.Array(turns...), nil
}

// spliceOptions writes the options that came from headers or from the route.
func spliceOptions(body j.Value, options hub.Options) (j.Value, error) {
	stated := decoder{Request: &hub.Request{To: new(policy.Destination)}}
	if stated.options(body); stated.Options == options {
		return body, nil
	}
	fields, err := optionFields(options)
	for name, value := range j.Object(fields...).Fields() {
		if value.Kind() != j.KindObject {
			body = body.Set(name, value)
		}
		for key, setting := range value.Fields() {
			if body.Get(name, key).Text() != setting.Text() {
				body = setWithin(body, name, key, setting)
			}
		}
	}
	return body, err
}

// Recode implements hub.Dialect.
func (Dialect) Recode(r *hub.Request) (hub.ReplyReader, hub.ReplyWriter, error) {
	writer, err := newWriter(r.Call.Body.Get("additionalModelResponseFieldPaths"), r.Translation)
	return &reader{model: j.String(r.Call.Model), header: r.Translation.Header, native: true}, writer, err
}
