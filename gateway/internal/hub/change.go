package hub

import (
	"net/url"
	"slices"
	"strings"
)

// Rule names a kind of change. The names appear in a header, a metric label and the log, so they are few and fixed.
type Rule string

// The kinds of change.
const (
	RuleThinking Rule = "thinking"
	RuleEffort   Rule = "effort"
	RuleDisplay  Rule = "display"
)

// Change is one thing that Outcrop did to a request, beyond moving it into another envelope.
type Change struct {
	Rule Rule
	// Detail is the new value, or the name of what was affected. It is never a prompt's text.
	Detail string
	// Cause names the object or fact that asked for the change.
	Cause string
}

// Changes lists each change once, in the order made.
type Changes []Change

// Callers choose some details, such as a beta's name, and must not be able to blow up a header with them.
const (
	maxChanges = 48
	maxDetail  = 80
)

// Add records a change.
func (c *Changes) Add(rule Rule, detail, cause string) {
	change := Change{Rule: rule, Detail: detail[:min(len(detail), maxDetail)], Cause: cause}
	if len(*c) >= maxChanges && slices.ContainsFunc(*c, func(other Change) bool { return other.Rule == rule }) {
		change.Detail = "more"
	}
	if !slices.Contains(*c, change) {
		change.Detail = strings.Clone(change.Detail) // it outlives the request's body
		*c = append(*c, change)
	}
}

// String is the form of the X-Outcrop-Changes header: rule=detail, with details percent-encoded.
func (c Changes) String() string {
	items := make([]string, len(c))
	for i, change := range c {
		items[i] = string(change.Rule) + "=" + url.PathEscape(change.Detail)
	}
	return strings.Join(items, ", ")
}
