package upstream

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
)

const maxErrorBody = 64 << 10

// exceptions gives the status that goes with an exception frame, and the type where the status would mislead.
var exceptions = map[string]struct {
	status    int
	errorType hub.ErrorType
}{
	"ValidationException":           {status: http.StatusBadRequest},
	"ServiceQuotaExceededException": {http.StatusBadRequest, hub.RateLimit},
	"ModelTimeoutException":         {status: http.StatusRequestTimeout},
	"ModelErrorException":           {status: http.StatusFailedDependency},
	"ModelStreamErrorException":     {status: http.StatusFailedDependency},
	"ThrottlingException":           {status: http.StatusTooManyRequests},
	"ModelNotReadyException":        {http.StatusTooManyRequests, hub.Overloaded},
	"ServiceUnavailableException":   {status: http.StatusServiceUnavailable},
}

var (
	badCredentials = regexp.MustCompile(`^(UnrecognizedClient|ExpiredToken|InvalidSignature|IncompleteSignature|MissingAuthenticationToken)`)
	badAPIKey      = regexp.MustCompile(`(?i)^(Authentication failed|Invalid API Key|Bearer Token has expired)`)
	// namedAccount is for errors other than denials, in which twelve digits may be the caller's own number.
	namedAccount = regexp.MustCompile(`(?i)(arn:aws[\w-]*:[\w-]*:[\w-]*:|account(?: id)?:? )\d{12}\b`)
	accountID    = regexp.MustCompile(`\b\d{12}\b`)
)

// ReadError turns a response that is not a success into the error that the caller gets.
func ReadError(response *http.Response) *hub.Error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // part of a message is better than none
	exception, _, _ := strings.Cut(response.Header.Get("X-Amzn-Errortype"), ":")
	status := response.StatusCode
	if status < http.StatusBadRequest {
		return hub.Errorf(http.StatusBadGateway, "The Bedrock endpoint answered %d, and the gateway follows no redirect.", status)
	}
	failure := errorOf(status, exception, string(body))
	failure.RetryAfter = response.Header.Get("Retry-After")

	switch {
	case status == http.StatusUnauthorized || badCredentials.MatchString(exception) ||
		status == http.StatusForbidden && badAPIKey.MatchString(failure.Message):
		// A 401 or 403 would send the caller looking for a fault in their own key. A bad signature's message
		// goes on to quote the signed headers, session token included.
		wording, _, _ := strings.Cut(cmp.Or(failure.Detail, failure.Message), "\n")
		failure.Status, failure.Type, failure.Exception, failure.Final = http.StatusInternalServerError, hub.Internal, "", true
		failure.Code = ""
		failure.Message, failure.Detail = "Bedrock refused the gateway's own AWS credentials, not your key: "+wording, wording
	case status == http.StatusForbidden:
		failure.Detail, failure.Final = cmp.Or(failure.Detail, failure.Message), true
	default:
		return failure
	}
	failure.Message = accountID.ReplaceAllString(failure.Message, "<account>")
	return failure
}

// exceptionOf reads an exception frame, whose name starts in lower case.
func exceptionOf(name, payload string) *hub.Error {
	if name != "" {
		name = strings.ToUpper(name[:1]) + name[1:]
	}
	return errorOf(cmp.Or(exceptions[name].status, http.StatusInternalServerError), name, payload)
}

// errorOf takes AWS's error body, Anthropic's or OpenAI's, since each turns up on each route.
func errorOf(status int, exception, body string) *hub.Error {
	failure := &hub.Error{Status: status, Exception: exception, Type: cmp.Or(exceptions[exception].errorType, hub.TypeOf(status))}
	if gjson.Valid(body) {
		failure.Message = cmp.Or(gjson.Get(body, "message").Str, gjson.Get(body, "Message").Str, gjson.Get(body, "error.message").Str)
		failure.Code, failure.Param = gjson.Get(body, "error.code").Str, gjson.Get(body, "error.param").Str
	}
	failure.Message = cmp.Or(failure.Message, fmt.Sprintf("%.1000s", strings.TrimSpace(body)), exception, http.StatusText(status))
	if hidden := namedAccount.ReplaceAllString(failure.Message, "${1}<account>"); hidden != failure.Message {
		failure.Message, failure.Detail = hidden, failure.Message
		if status == http.StatusBadRequest {
			failure.Detail = strings.Join(namedAccount.FindAllString(failure.Detail, 4), " ") // the rest may quote the prompt
		}
	}
	// Every Claude Code release knows Anthropic's wording for an overflow, and only recent ones know Bedrock's.
	if strings.Contains(failure.Message, "Input is too long for requested model") || failure.Code == "context_length_exceeded" {
		failure.Message = "prompt is too long: " + failure.Message
	}
	return failure
}
