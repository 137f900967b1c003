// Package apierror describes a failure once, so that each envelope can report it in its own form.
package apierror

import (
	"errors"
	"fmt"
	"net/http"
)

// Type classifies a failure, by Anthropic's names.
type Type string

// The error types.
const (
	InvalidRequest Type = "invalid_request_error"
	Authentication Type = "authentication_error"
	Permission     Type = "permission_error"
	NotFound       Type = "not_found_error"
	TooLarge       Type = "request_too_large"
	RateLimit      Type = "rate_limit_error"
	Timeout        Type = "timeout_error"
	Overloaded     Type = "overloaded_error"
	Internal       Type = "api_error"
	NotSupported   Type = "not_supported"
)

// Error is a failure as a caller is told of it, in whatever envelope the caller speaks.
type Error struct {
	Status  int
	Type    Type
	Message string
	// Exception is Bedrock's name for the failure, if it gave one.
	Exception string
	// Code and Param are those of an error in OpenAI's shape.
	Code, Param string
	// RetryAfter is a number of seconds to wait, if one was stated.
	RetryAfter string
	// Final tells clients not to retry.
	Final bool
	// Detail is for the log, and never for the caller.
	Detail string
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an error of the type that goes with a status.
func Errorf(status int, format string, args ...any) *Error {
	return &Error{Status: status, Type: TypeOf(status), Message: fmt.Sprintf(format, args...)}
}

// Invalid is a 400.
func Invalid(format string, args ...any) *Error {
	return Errorf(http.StatusBadRequest, format, args...)
}

// From finds the Error in err. Anything else is a fault of the gateway's, whose text stays in the log.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return Errorf(http.StatusInternalServerError, "The gateway failed to handle the request.").Because(err)
}

// Because keeps a cause for the log.
func (e *Error) Because(cause error) *Error {
	e.Detail = cause.Error()
	return e
}

// Transient reports whether another target might succeed where this one failed.
func (e *Error) Transient() bool {
	switch e.Status {
	case http.StatusNotImplemented:
		return false
	case http.StatusBadGateway:
		return !e.Final
	case http.StatusRequestTimeout, http.StatusFailedDependency, http.StatusTooManyRequests:
		return true
	}
	return e.Status >= http.StatusInternalServerError || e.Type == RateLimit
}

// Class names the failure for metrics and the log, from a fixed set.
func (e *Error) Class() string {
	switch {
	case e.Status == StatusCallerGone:
		return "caller_gone"
	case TypeOf(StatusOf(e.Type)) != e.Type:
		return string(Internal)
	}
	return string(e.Type)
}
