package upstream

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

// signer starts afresh when the secret key changes. The SDK's keeps its signing key for a day by access key id alone,
// so it would go on signing with a mistyped secret key after the Secret was corrected.
type signer struct{ current atomic.Pointer[keyedSigner] }

type keyedSigner struct {
	*v4.Signer
	secretKey string
}

func (s *signer) SignHTTP(
	ctx context.Context, keys aws.Credentials, request *http.Request, payloadHash, service, region string, at time.Time, options ...func(*v4.SignerOptions),
) error {
	current := s.current.Load()
	if current == nil || current.secretKey != keys.SecretAccessKey {
		current = &keyedSigner{v4.NewSigner(), keys.SecretAccessKey}
		s.current.Store(current)
	}
	return current.SignHTTP(ctx, keys, request, payloadHash, service, region, at, options...)
}
