// Package sse frames server-sent events.
package sse

import "strings"

// ContentType marks a response made of events.
const ContentType = "text/event-stream"

// oneLine is for JSON, in which a line break can only be spacing.
var oneLine = strings.NewReplacer("\r", " ", "\n", " ")

// Append appends one event whose data is JSON. An empty name leaves out the event line.
func Append(dst []byte, name, data string) []byte {
	if name != "" {
		dst = append(appendLine(append(dst, "event: "...), name), '\n')
	}
	return append(appendLine(append(dst, "data: "...), data), "\n\n"...)
}

func appendLine(dst []byte, text string) []byte {
	if strings.IndexByte(text, '\n') >= 0 || strings.IndexByte(text, '\r') >= 0 {
		text = oneLine.Replace(text)
	}
	return append(dst, text...)
}
