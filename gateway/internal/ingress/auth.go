package ingress

import (
	"net/http"
	"strings"
	"time"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

// Authenticate finds who sent a request. Clients may fill both headers, and most insist on sending some key even
// where none is needed. An AWS SDK that can only sign sends its key as the session token.
func Authenticate(table *policy.Table, header http.Header) (*policy.Caller, error) {
	var bearer string
	if scheme, token, _ := strings.Cut(header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		bearer = strings.TrimSpace(token)
	}
	problem := "A client key is required: send it as a Bearer token or in x-api-key."
	for _, secret := range []string{bearer, header.Get("X-Api-Key"), header.Get("X-Amz-Security-Token")} {
		if secret == "" {
			continue
		}
		switch key := table.Key(secret); {
		case key == nil:
			problem = "The client key is not known to this gateway."
		case !key.ExpiresAt.IsZero() && !time.Now().Before(key.ExpiresAt):
			return nil, unauthorized("The client key expired at " + key.ExpiresAt.Format(time.RFC3339) + ".")
		default:
			return table.CallerWith(key, secret), nil
		}
	}
	if anonymous := table.Anonymous(); anonymous != nil {
		return anonymous, nil
	}
	return nil, unauthorized(problem)
}

// unauthorized is final, or Claude Code would retry it for three minutes.
func unauthorized(message string) *apierror.Error {
	return &apierror.Error{Status: http.StatusUnauthorized, Type: apierror.Authentication, Message: message, Final: true}
}
