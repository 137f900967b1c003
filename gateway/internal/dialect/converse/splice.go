package converse

import (
	"slices"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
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
	if r.To.Route.Ceiling != nil {
		if err := refuseSecondEffort(r.Call.Body); err != nil {
			return body, err
		}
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
		return spliceSystem(r, body, old, now)
	case name == "thinking" && body.Get(additionalFields, "reasoning_config").Kind() == j.KindObject:
		body = setWithin(body, additionalFields, "reasoning_config", j.Value{})
	case name == "output_config":
		return spliceOutput(r, body, old, now), nil
	case name == "tools" && !body.Get(additionalFields, name).Exists():
		return spliceTools(r, body, old, now)
	case name == "tool_choice" && !body.Get(additionalFields, name).Exists():
		e := newEncoder(r)
		return setWithin(body, "toolConfig", "toolChoice", e.toolChoice(now)), e.Err
	}
	for _, field := range inferenceFields {
		if field.messages == name && (old.Same(body.Get("inferenceConfig", field.converse)) || !old.Exists()) {
			return setWithin(body, "inferenceConfig", field.converse, now), nil
		}
	}
	return setWithin(body, additionalFields, name, now), nil
}

// spliceSystem keeps the caller's bytes if rules have only added blocks.
func spliceSystem(r *hub.Request, body, old, now j.Value) (j.Value, error) {
	blocks := now.List()
	if len(blocks) > old.Len() && slices.EqualFunc(old.List(), blocks[:old.Len()], j.Value.Same) {
		added, err := encodeSystem(r, j.Array(blocks[old.Len():]...))
		return body.Set("system", body.Get("system").Append(added.List()...)), err
	}
	now, err := encodeSystem(r, now)
	return body.Set("system", now), err
}

// spliceOutput writes an effort where the caller had one, or else in the field of the model's family.
func spliceOutput(r *hub.Request, body, old, now j.Value) j.Value {
	effort, changed := now.Get("effort"), !now.Get("effort").Same(old.Get("effort"))
	if body.Get("outputConfig", "textFormat").Present() {
		if !now.Get("format").Exists() {
			body = body.SetPath([]string{"outputConfig", "textFormat"}, j.Value{})
		}
		now = now.Delete("format")
	}
	switch {
	case body.Get("outputConfig", "effort").Present():
		body, now = body.SetPath([]string{"outputConfig", "effort"}, effort), now.Delete("effort")
	case changed && effort.Exists() && !r.To.TakesClaudeFields():
		e, name := encoder{Checker: hub.NewChecker(&hub.Request{To: r.To})}, r.To.Model.Thinking.ConverseField
		own := j.Object(e.effort(j.Object(j.Field("effort", effort)))).Get(name)
		for key, value := range body.Get(additionalFields, name).Fields() {
			own = own.Set(key, own.Get(key).Or(value)) // the caller's other settings stay
		}
		if own.Exists() {
			body, now = setWithin(body, additionalFields, name, own), now.Delete("effort")
		}
	}
	return setWithin(body, additionalFields, "output_config", now.OmitEmpty())
}

// spliceTools keeps the caller's bytes for each tool that is still offered, and encodes those that rules have added.
func spliceTools(r *hub.Request, body, old, now j.Value) (j.Value, error) {
	shown, next, kept := 0, 0, false
	tools := body.Get("toolConfig", "tools").Map(func(_ int, tool j.Value) j.Value {
		if !tool.Get("cachePoint").Present() {
			kept = next < now.Len() && old.At(shown).Get("name").Same(now.At(next).Get("name"))
			shown++
			if kept && !now.At(next).Get("strict").Exists() && tool.Get("toolSpec", "strict").Present() {
				tool = setWithin(tool, "toolSpec", "strict", j.Value{})
			}
			if kept {
				next++
			}
		}
		if !kept && shown > 0 {
			return j.Value{}
		}
		return tool
	})
	added := &hub.Request{To: r.To, Body: j.Object(j.Field("tools", j.Array(now.List()[next:]...)))}
	e := newEncoder(added)
	return setWithin(body, "toolConfig", "tools", tools.Append(e.tools().List()...)), e.Err
}

// refuseSecondEffort refuses a request that says twice how hard to think, since a ceiling would see only one of the two.
func refuseSecondEffort(body j.Value) error {
	fields := body.Get(additionalFields)
	if body.Get("outputConfig", "effort").Present() && fields.Get("output_config", "effort").Present() ||
		fields.Get("thinking").Exists() && fields.Get("reasoning_config").Kind() == j.KindObject {
		return apierror.Invalid("%s: it sets thinking or an effort that the request sets elsewhere too; keep one of the two", additionalFields)
	}
	return nil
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
