// Package upstream talks to Bedrock: it finds hosts and credentials, signs and sends planned requests, and reads
// Bedrock's errors and streams.
package upstream

import (
	"cmp"
	"context"
	"maps"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
)

// Backend is a region of Bedrock and an identity to use there.
type Backend struct {
	who       identity
	breakers  *breakers
	endpoints Endpoints
	// apiKey is set if the credentials' session token is a Bedrock API key, to send in place of a signature.
	apiKey      bool
	credentials aws.CredentialsProvider
	signer      *v4.Signer
	transport   http.RoundTripper
	checkSecret func(context.Context) error
	// previous is the backend that this one replaced while its Secret could not be read.
	previous *Backend
}

// Pool makes backends. It keeps connections and credentials from one policy to the next.
// Only one goroutine may use it at a time.
type Pool struct {
	secretsDir string
	transport  *http.Transport
	identities map[identity]aws.CredentialsProvider
	backends   Backends
	breakers   *breakers
}

// NewPool makes a pool that finds Secrets in folders of their names under secretsDir.
func NewPool(secretsDir string) *Pool {
	return &Pool{secretsDir: secretsDir, breakers: newBreakers(), transport: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second, KeepAlive: 30 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second,
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		// On HTTP/1.1 each stream holds a connection, and the default of two idle ones would redial nearly all.
		MaxIdleConnsPerHost:    4096,
		IdleConnTimeout:        90 * time.Second,
		MaxResponseHeaderBytes: 64 << 10,
		DisableCompression:     true,
	}}
}

// Backends are those of one policy, by name.
type Backends map[string]*Backend

// Get returns the backend to send through. A pod from before a Secret was referenced has no such mount, and goes on
// with its earlier backend until the rollout replaces it.
func (b Backends) Get(ctx context.Context, name string) *Backend {
	backend := b[name]
	if backend != nil && backend.previous != nil && backend.checkSecret(ctx) != nil {
		return backend.previous
	}
	return backend
}

// CheckSecrets reports the first Secret that cannot be read.
func (b Backends) CheckSecrets(ctx context.Context) error {
	for _, name := range slices.Sorted(maps.Keys(b)) {
		if err := b[name].checkSecret(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Backends makes the backends of a policy. A Secret that cannot be read does not fail it, or one typo would hold up
// every other edit, revoked keys included.
func (p *Pool) Backends(ctx context.Context, connections map[string]v1alpha1.Connection) (Backends, error) {
	backends, identities := Backends{}, map[identity]aws.CredentialsProvider{}
	for name, connection := range connections {
		endpoints, err := EndpointsOf(ctx, connection)
		if err != nil {
			return nil, err
		}
		who := identityOf(connection)
		credentials := cmp.Or(identities[who], p.identities[who])
		if credentials == nil {
			if credentials, err = who.credentials(ctx, p.secretsDir); err != nil {
				return nil, err
			}
		}
		identities[who] = credentials
		backend := &Backend{
			who: who, breakers: p.breakers, endpoints: endpoints, apiKey: who.apiKey && p.secretsDir != "",
			credentials: credentials, signer: v4.NewSigner(), transport: p.transport,
			checkSecret: func(ctx context.Context) error { return who.checkSecret(ctx, p.secretsDir) },
		}
		if earlier := p.backends.Get(ctx, name); earlier != nil && backend.checkSecret(ctx) != nil && earlier.checkSecret(ctx) == nil {
			backend.previous = earlier
		}
		backends[name] = backend
	}
	p.identities, p.backends = identities, backends
	return backends, nil
}

// DialWith replaces the way in which connections are made. It must precede the first request.
func (p *Pool) DialWith(dial Dial) { p.transport.DialContext = dial }

// Dial connects to an address.
type Dial = func(ctx context.Context, network, address string) (net.Conn, error)

// Close drops idle connections.
func (p *Pool) Close() { p.transport.CloseIdleConnections() }
