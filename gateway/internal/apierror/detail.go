package apierror

import "regexp"

// quoted matches text in the quotation marks of Go, even if it was cut before the closing mark.
var quoted = regexp.MustCompile("(?s)\"(?:[^\"\\\\]|\\\\.)*\"?|`.*`|'(?:[^'\\\\]|\\\\[^']*)'")

// withoutQuotes takes a caller's values out of one of the gateway's own messages, which always quote them.
func withoutQuotes(message string) string { return quoted.ReplaceAllString(message, "…") }
