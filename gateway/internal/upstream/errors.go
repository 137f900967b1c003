package upstream

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/plan"
)

// An error's status is known already, so its body is not worth a long wait.
const (
	maxErrorBody      = 64 << 10
	errorBodyPatience = 5 * time.Second
)

// exceptions gives the status that goes with an exception frame, and the type where the status would mislead.
var exceptions = map[string]struct {
	status    int
	errorType apierror.Type
}{
	"ValidationException":           {status: http.StatusBadRequest},
	"ServiceQuotaExceededException": {http.StatusBadRequest, apierror.RateLimit},
	"AccessDeniedException":         {status: http.StatusForbidden},
	"ResourceNotFoundException":     {status: http.StatusNotFound},
	"ModelTimeoutException":         {status: http.StatusRequestTimeout},
	"ModelErrorException":           {status: http.StatusFailedDependency},
	"ModelStreamErrorException":     {status: http.StatusFailedDependency},
	"ThrottlingException":           {status: http.StatusTooManyRequests},
	"ModelNotReadyException":        {http.StatusTooManyRequests, apierror.Overloaded},
	"ServiceUnavailableException":   {status: http.StatusServiceUnavailable},
}

var (
	// namedAccount is for errors other than denials, in which twelve digits may be the caller's own number.
	namedAccount = regexp.MustCompile(`(?i)(arn:aws[\w-]*:[\w-]*:[\w-]*:|account(?: id)?:? )\d{12}\b`)
	accountID    = regexp.MustCompile(`\b\d{12}\b`)
	// unnamedModel is for the errors about a model that do not say which. Behind an alias, the caller cannot know.
	unnamedModel = regexp.MustCompile(`(?i)provided model identifier|specified model ID|this model version has reached`)
)

// ReadError turns a response that is not a success into the error that the caller gets.
func ReadError(response *http.Response, p *plan.Plan) *apierror.Error {
	giveUp := time.AfterFunc(errorBodyPatience, func() { _ = response.Body.Close() })
	defer giveUp.Stop()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // part of a message is better than none
	status, exception := response.StatusCode, exceptionName(response.Header, body)
	if status < http.StatusBadRequest {
		return apierror.Errorf(http.StatusBadGateway, "The Bedrock endpoint answered %d, and the gateway follows no redirect.", status)
	}
	failure := errorOf(status, exception, string(body))
	failure.RetryAfter = retryAfter(response.Header)
	if failure.Status < http.StatusInternalServerError && unnamedModel.MatchString(failure.Message) {
		failure.Message += fmt.Sprintf(" The gateway asked Bedrock's %s endpoint for %q.", p.To.Endpoint, hideAccounts(p.To.ModelID()))
	}
	return failure
}

// exceptionName looks where the AWS SDKs do, and like them takes off a namespace before it and a URL after it.
func exceptionName(header http.Header, body []byte) string {
	name, _, _ := strings.Cut(cmp.Or(header.Get("X-Amzn-Errortype"), gjson.GetBytes(body, "__type").Str), ":")
	return name[strings.LastIndexByte(name, '#')+1:]
}

// retryAfter gives in seconds a wait that was stated in any of the ways that the vendors' SDKs obey.
func retryAfter(header http.Header) string {
	for _, name := range [...]string{"X-Amz-Retry-After", "Retry-After-Ms"} {
		if ms, err := strconv.ParseFloat(header.Get(name), 64); err == nil && ms >= 0 {
			return strconv.FormatFloat(ms/1000, 'f', -1, 64)
		}
	}
	wait := header.Get("Retry-After")
	if date, err := http.ParseTime(wait); err == nil {
		return strconv.FormatFloat(max(time.Until(date).Seconds(), 0), 'f', 3, 64)
	}
	return wait
}

// exceptionOf reads an exception frame, whose name starts in lower case.
func exceptionOf(name, payload string) *apierror.Error {
	if name != "" {
		name = strings.ToUpper(name[:1]) + name[1:]
	}
	return errorOf(cmp.Or(exceptions[name].status, http.StatusInternalServerError), name, payload)
}

// errorOf takes AWS's error body, Anthropic's or OpenAI's, since each turns up on each route.
func errorOf(status int, exception, body string) *apierror.Error {
	failure := &apierror.Error{Status: status, Exception: exception, Type: cmp.Or(exceptions[exception].errorType, apierror.TypeOf(status))}
	if gjson.Valid(body) {
		failure.Message = cmp.Or(gjson.Get(body, "message").Str, gjson.Get(body, "Message").Str, gjson.Get(body, "error.message").Str,
			gjson.Get(body, "originalMessage").Str)
		failure.Code, failure.Param = gjson.Get(body, "error.code").Str, gjson.Get(body, "error.param").Str
	}
	failure.Message = cmp.Or(failure.Message, fmt.Sprintf("%.1000s", strings.TrimSpace(body)), exception)
	return Reword(failure)
}

func hideAccounts(text string) string { return namedAccount.ReplaceAllString(text, "${1}<account>") }

// Reword classifies a failure of Bedrock's and words it for the caller, whether it came as a status, an exception or an event.
func Reword(failure *apierror.Error) *apierror.Error {
	failure.Type = cmp.Or(failure.Type, apierror.TypeOf(failure.Status))
	failure.Message = cmp.Or(failure.Message, http.StatusText(failure.Status), string(failure.Type))
	failure.Cause = causeOf(failure)
	if hidden := hideAccounts(failure.Message); hidden != failure.Message {
		failure.Message, failure.Detail = hidden, failure.Message
		if failure.Status == http.StatusBadRequest {
			failure.Detail = strings.Join(namedAccount.FindAllString(failure.Detail, 4), " ") // the rest may quote the prompt
		}
	}
	rewordOverflow(failure)
	rewordDenial(failure)
	return failure
}

// rewordDenial keeps the caller from looking for a fault in their own key.
func rewordDenial(failure *apierror.Error) {
	original := cmp.Or(failure.Detail, failure.Message)
	switch {
	case failure.Cause == apierror.BadCredentials, failure.Cause == apierror.ExpiredCredentials:
		// A bad signature's message goes on to quote the signed headers, session token included.
		wording, _, _ := strings.Cut(original, "\n")
		failure.Status, failure.Type, failure.Exception, failure.Code = http.StatusInternalServerError, apierror.Internal, "", ""
		failure.Message, failure.Detail = "Bedrock refused the gateway's own AWS credentials, not your key: "+wording, wording
	case failure.Status == http.StatusUnauthorized:
		failure.Status, failure.Type, failure.Code, failure.Detail = http.StatusForbidden, apierror.Permission, "", original
	case failure.Status == http.StatusForbidden:
		failure.Detail = original
	default:
		return
	}
	failure.Message = accountID.ReplaceAllString(failure.Message, "<account>")
}
