package ingress

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

// Authenticate finds who sent a request. A key of the gateway's own namespace decides alone. A tenant can register
// any secret, such as another's or the placeholder that clients send where no key is needed, so its keys only ever
// add its own routes to what the caller may use.
func Authenticate(table *policy.Table, header http.Header) (*policy.Caller, error) {
	secrets, now := secretsIn(header), time.Now()
	for _, secret := range secrets {
		if key := table.Key(secret); key != nil && key.Tenant == "" {
			if key.Expired(now) {
				return nil, expired(key)
			}
			return table.CallerWith(key, secret), nil
		}
	}
	var callers []*policy.Caller
	var lapsed *policy.Key
	for _, secret := range secrets {
		for _, key := range table.KeysOf(secret) {
			if key.Expired(now) {
				lapsed = key
			} else {
				callers = append(callers, table.CallerWith(key, secret))
			}
		}
	}
	if anonymous := table.Anonymous(); anonymous != nil {
		callers = append(callers, anonymous)
	}
	switch {
	case len(callers) > 0:
		return table.OneOf(callers), nil
	case lapsed != nil:
		return nil, expired(lapsed)
	case len(secrets) > 0:
		return nil, unauthorized("The client key is not known to this gateway.")
	}
	return nil, unauthorized("A client key is required: send it as a Bearer token or in x-api-key.")
}

// secretsIn lists each secret once. Clients may fill both headers, and an AWS SDK that can only sign sends its key
// as the session token.
func secretsIn(header http.Header) (secrets []string) {
	var bearer string
	if scheme, token, _ := strings.Cut(header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		bearer = strings.TrimSpace(token)
	}
	for _, secret := range []string{bearer, header.Get("X-Api-Key"), header.Get("X-Amz-Security-Token")} {
		if secret != "" && !slices.Contains(secrets, secret) {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}

func expired(key *policy.Key) *apierror.Error {
	return unauthorized("The client key expired at " + key.ExpiresAt.Format(time.RFC3339) + ".")
}

// unauthorized is final, or Claude Code would retry it for three minutes.
func unauthorized(message string) *apierror.Error {
	return &apierror.Error{Status: http.StatusUnauthorized, Type: apierror.Authentication, Message: message, Final: true}
}
