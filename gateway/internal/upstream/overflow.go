package upstream

import (
	"net/http"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

// Clients shorten their history when an error has Anthropic's words for an overflow, or OpenAI's code.
const (
	overflowWords = "prompt is too long"
	overflowCode  = "context_length_exceeded"
)

// rewordOverflow makes any family's overflow a 400 that every client recognises.
func rewordOverflow(failure *apierror.Error) {
	if failure.Cause != "" || failure.Type == apierror.RateLimit {
		return // a quota also speaks of too many tokens
	}
	overflow, found := catalog.FindOverflow(failure.Message)
	if !found && failure.Code != overflowCode {
		return
	}
	if failure.Status != http.StatusBadRequest {
		// Inside a stream it can look like a fault of the server's, but no retry would help.
		failure.Status, failure.Type, failure.Exception = http.StatusBadRequest, apierror.InvalidRequest, ""
	}
	failure.Code = overflowCode
	if !overflow.Verbatim && !strings.Contains(failure.Message, overflowWords) {
		failure.Message = overflowWords + ": " + failure.Message
	}
}
