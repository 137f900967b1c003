package chat

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Recode implements hub.Dialect.
func (d Dialect) Recode(r *hub.Request) (hub.ReplyReader, hub.ReplyWriter, error) {
	if field := d.Unrecodable(r.Call.Body); field != "" {
		return nil, nil, apierror.Invalid("%s: cannot be combined with what the gateway must do to this reply from %s", field, r.To.ModelName())
	}
	w := newWriter(r, map[string]bool{})
	return &reader{blocks: openai.Sequencer{Model: j.String(r.Call.Model)}, writer: w}, w, nil
}

// Unrecodable implements hub.PartialRecoder.
func (Dialect) Unrecodable(body j.Value) string {
	switch {
	case body.Get("n").Int() > 1:
		return "n"
	case body.Get("logprobs").True():
		return "logprobs"
	case body.Get("functions").Len() > 0:
		return "functions"
	}
	return ""
}

// adopt has the writer repeat what a reply or a chunk says of itself.
func (w *writer) adopt(body, message j.Value) {
	if !w.upstream.Exists() {
		w.upstream = body.Delete("choices", "usage", "obfuscation")
	}
	w.usage = body.Get("usage").Or(w.usage)
	if openai.HasText(message.Get("reasoning")) {
		w.reasoningField = "reasoning"
	}
}

// customCall is the call of a custom tool, whose input is not JSON. Only a caller of this dialect can offer one.
type customCall struct {
	index    int
	id, name j.Value
	input    []j.Value
}

// gatherCustom takes a call, or a piece of one, if it is to a custom tool.
func (r *reader) gatherCustom(place int, call j.Value) bool {
	custom := call.Get("custom")
	if r.writer == nil || !custom.Present() {
		return false
	}
	if last := len(r.custom) - 1; last < 0 || r.custom[last].index != place {
		r.custom = append(r.custom, customCall{index: place, id: call.Get("id"), name: custom.Get("name")})
		r.writer.custom[custom.Get("name").Text()] = true
	}
	last := &r.custom[len(r.custom)-1]
	last.input = append(last.input, custom.Get("input"))
	return true
}

func (c customCall) arguments() j.Value { return openai.CustomArguments(j.Concat(c.input...)) }
