package apierror

import "net/http"

// Statuses that net/http has no name for: nginx's for a caller that hung up, and Anthropic's for overload.
const (
	StatusCallerGone = 499
	StatusOverloaded = 529
)

// statuses pairs each type with its statuses, the usual one first.
var statuses = []struct {
	Type   Type
	Status int
}{
	{InvalidRequest, http.StatusBadRequest},
	{Authentication, http.StatusUnauthorized},
	{Permission, http.StatusForbidden},
	{NotFound, http.StatusNotFound},
	{TooLarge, http.StatusRequestEntityTooLarge},
	{RateLimit, http.StatusTooManyRequests},
	{Timeout, http.StatusGatewayTimeout},
	{Timeout, http.StatusRequestTimeout},
	{Overloaded, http.StatusServiceUnavailable},
	{Overloaded, StatusOverloaded},
	{Internal, http.StatusInternalServerError},
	{Internal, http.StatusFailedDependency},
	{NotSupported, http.StatusNotImplemented},
}

// TypeOf is the error type that goes with a status.
func TypeOf(status int) Type {
	for _, pair := range statuses {
		if pair.Status == status {
			return pair.Type
		}
	}
	if status/100 == 4 {
		return InvalidRequest
	}
	return Internal
}

// StatusOf is the usual status of an error type, for failures that arrive inside a stream.
func StatusOf(errorType Type) int {
	for _, pair := range statuses {
		if pair.Type == errorType {
			return pair.Status
		}
	}
	return http.StatusInternalServerError
}
