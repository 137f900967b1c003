package messages

import "github.com/outcrop-dev/outcrop/gateway/internal/hub"

// Decode implements hub.Dialect.
func (Dialect) Decode(r *hub.Request) (hub.ReplyWriter, error) {
	if err := lift(r); err != nil {
		return nil, err
	}
	liftOutputFormat(r)
	describeExamples(r)
	return writer{}, screenOwnFields(r)
}

// lift collects the betas from the body and from every header line. Bedrock's own routes read only the body, and
// Claude Code sends them another list in the header.
func lift(r *hub.Request) (err error) {
	call := r.Call
	var lines []string
	if call.Invoke == nil {
		lines = call.Header["Anthropic-Beta"]
	}
	r.Body = call.Body
	r.Betas, err = hub.MergeBetas(call.Body.Get("anthropic_beta"), lines)
	return err
}
