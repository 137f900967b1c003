package openai

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/meter"
)

// Usage reads OpenAI's counts, in which the prompt includes what came from the cache.
func Usage(prompt, cached, output int) meter.Usage {
	return meter.Usage{Input: max(prompt-cached, 0), CacheRead: cached, Output: output}
}

// blamesInput matches the codes for a prompt or an image that is malformed, too large or against a policy.
var blamesInput = regexp.MustCompile(`^(invalid|unsupported)_|image|_policy|^(context_length_exceeded|validation_error|content_filter|data_residency_mismatch)$`)

// Failure reads an error object that came inside a stream.
func Failure(details gjson.Result) *apierror.Error {
	code, kind := details.Get("code").Str, details.Get("type").Str
	status := http.StatusInternalServerError
	switch {
	case strings.HasPrefix(code, "rate_limit") || strings.HasPrefix(kind, "rate_limit"):
		status = http.StatusTooManyRequests
	case code == "model_not_found":
		status = http.StatusNotFound
	case code == "access_denied" || strings.HasPrefix(kind, "permission_"):
		status = http.StatusForbidden
	case blamesInput.MatchString(code) || kind == "invalid_request_error":
		status = http.StatusBadRequest
	}
	failure := apierror.Errorf(status, "%s", cmp.Or(details.Get("message").Str, "The model failed."))
	failure.Code, failure.Param = code, details.Get("param").Str
	return failure
}
