package apierror

import "net/http"

// Untranslatable reports a reply that the caller's dialect cannot be given.
func Untranslatable(format string, args ...any) *Error {
	failure := Errorf(http.StatusBadGateway, "Bedrock's reply cannot be translated: "+format+".", args...)
	failure.Final = true
	return failure
}

// BrokenStream reports frames that do not add up to a reply.
func BrokenStream(problem string) error {
	return Errorf(http.StatusBadGateway, "Bedrock's stream is broken: %s.", problem)
}
