package relay

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/meter"
	"github.com/outcrop-dev/outcrop/gateway/internal/plan"
	"github.com/outcrop-dev/outcrop/gateway/internal/upstream"
)

const maxReply = 64 << 20

var errNotAReply = apierror.Errorf(http.StatusBadGateway, "The Bedrock endpoint answered 200 with something that is not a model's reply.")

// Unary relays a whole reply. Reading it first means that a cut one becomes an error, not half a 200.
func (r *Relay) Unary(ctx context.Context, response *http.Response, p *plan.Plan) (usage meter.Usage, err error) {
	reply, err := readReply(ctx, response)
	if err != nil {
		return usage, err
	}
	header := response.Header
	if p.Dialect == nil {
		usage.Input, _ = strconv.Atoi(header.Get("X-Amzn-Bedrock-Input-Token-Count")) // zero if Bedrock does not say
		usage.Output, _ = strconv.Atoi(header.Get("X-Amzn-Bedrock-Output-Token-Count"))
		copyBedrockHeaders(r.Caller.Header(), header)
		r.Caller.Header()["Content-Type"] = header["Content-Type"]
		return usage, r.JSON([]byte(reply))
	}
	if !isReply(reply) {
		return usage, errNotAReply
	}
	usage = p.Dialect.ReplyUsage(reply)
	if p.Edit != nil {
		reply = p.Edit(reply)
	}
	if p.Translation == nil {
		copyBedrockHeaders(r.Caller.Header(), header)
		return usage, r.JSON([]byte(reply))
	}
	copyBedrockHeaders(p.Translation.Header, header)
	body, err := p.Translation.Reply(reply)
	if err != nil {
		return usage, err
	}
	copyBedrockHeaders(r.Caller.Header(), p.Translation.Header)
	return usage, r.JSON(body)
}

// Count relays the answer to a request for a token count, whatever its status.
func (r *Relay) Count(ctx context.Context, response *http.Response, p *plan.Plan) error {
	if response.StatusCode != http.StatusOK {
		failure := upstream.ReadError(response, p)
		if strings.Contains(failure.Message, "support counting tokens") ||
			p.Diverted && (failure.Type == apierror.Permission || failure.Type == apierror.NotFound) {
			return plan.NoCounter(p.To).Because(errors.New(failure.Detail))
		}
		return failure
	}
	reply, err := readReply(ctx, response)
	if err != nil {
		return err
	}
	tokens := gjson.Get(reply, "[inputTokens,input_tokens].0")
	if tokens.Type != gjson.Number {
		return errNotAReply
	}
	return r.JSON(r.Envelope.TokenCount(int(tokens.Int())))
}

// isReply turns away what the SDKs would hand to an application as a success with nothing in it.
func isReply(reply string) (is bool) {
	if body := gjson.Parse(reply); body.IsObject() && gjson.Valid(reply) {
		body.ForEach(func(name, _ gjson.Result) bool {
			is = slices.Contains([]string{"id", "content", "output", "choices"}, name.Str)
			return !is
		})
	}
	return is
}

func readReply(ctx context.Context, response *http.Response) (string, error) {
	var data bytes.Buffer
	data.Grow(int(min(max(response.ContentLength, 0), maxReply)) + bytes.MinRead)
	if _, err := data.ReadFrom(io.LimitReader(response.Body, maxReply+1)); err != nil {
		return "", broken(ctx, err)
	}
	reply := data.String()
	// An endpoint that is not quite Bedrock's can answer 200 with an UnknownOperationException.
	if len(reply) > maxReply || gjson.Get(reply, "Output.__type").Exists() {
		return "", errNotAReply
	}
	return reply, nil
}
