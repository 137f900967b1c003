// Package listing answers the requests that ask which models there are. It reads only the policy.
package listing

import (
	"net/url"

	"github.com/outcrop-dev/outcrop/gateway/internal/ingress"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

// Answer is the body of the reply to a request for a list, or for one entry of it.
func Answer(table *policy.Table, caller *policy.Caller, path ingress.Path, query url.Values) ([]byte, error) {
	l := lister{table, caller, path, query}
	if path.Operation == ingress.ListProfiles {
		return l.profiles()
	}
	return l.models()
}

type lister struct {
	table  *policy.Table
	caller *policy.Caller
	path   ingress.Path
	query  url.Values
}
