// Package upstream talks to Bedrock: it finds hosts and credentials, signs and sends planned requests, and reads
// Bedrock's errors and streams.
package upstream

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
)

// Backend is a region of Bedrock and an identity to use there.
type Backend struct {
	region      string
	runtime     string
	credentials aws.CredentialsProvider
	signer      *v4.Signer
	transport   http.RoundTripper
}

// Pool makes backends. It keeps connections and credentials from one policy to the next.
// Only one goroutine may use it at a time.
type Pool struct {
	secretsDir string
	transport  *http.Transport
	identities map[identity]aws.CredentialsProvider
}

// NewPool makes a pool that finds Secrets in folders of their names under secretsDir.
func NewPool(secretsDir string) *Pool {
	return &Pool{secretsDir: secretsDir, transport: &http.Transport{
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

// Backends makes the backends of a policy.
func (p *Pool) Backends(ctx context.Context, connections map[string]v1alpha1.Connection) (map[string]*Backend, error) {
	backends, identities := map[string]*Backend{}, map[identity]aws.CredentialsProvider{}
	for name, connection := range connections {
		runtime, err := BaseURL(ctx, connection)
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
		backends[name] = &Backend{connection.Region, runtime, credentials, v4.NewSigner(), p.transport}
	}
	p.identities = identities
	return backends, nil
}

// Close drops idle connections.
func (p *Pool) Close() { p.transport.CloseIdleConnections() }

// BaseURL is where a connection's requests go. The environment comes first, so that a cluster's YAML can be tried
// against a local simulator.
func BaseURL(ctx context.Context, connection v1alpha1.Connection) (string, error) {
	base := os.Getenv("AWS_ENDPOINT_URL_BEDROCK_RUNTIME")
	if base == "" && connection.Endpoints != nil {
		base = connection.Endpoints.Runtime
	}
	if base != "" {
		return strings.TrimRight(base, "/"), nil
	}
	endpoint, err := bedrockruntime.NewDefaultEndpointResolverV2().
		ResolveEndpoint(ctx, bedrockruntime.EndpointParameters{Region: &connection.Region})
	if err != nil {
		return "", fmt.Errorf("find Bedrock in region %q: %w", connection.Region, err)
	}
	return endpoint.URI.String(), nil
}
