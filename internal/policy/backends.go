package policy

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
)

// bedrockHost matches regional, FIPS and VPC endpoints. The region is spelled out because anyone can own a name
// such as bedrock-runtime.s3.amazonaws.com.
var bedrockHost = regexp.MustCompile(`^(` +
	`bedrock-(runtime|mantle)(-fips)?\.` + regionPattern + `\.(amazonaws\.com(\.cn)?|api\.aws)` + `|` +
	`vpce-[a-z0-9-]+\.bedrock-(runtime|mantle)(-fips)?\.` + regionPattern + `\.vpce\.amazonaws\.com(\.cn)?` + `)$`)

const regionPattern = `[a-z]{2,4}(-[a-z]+)+-[0-9]{1,2}`

// addBackends leaves out of the snapshot each backend that has a problem, and returns the first such problem. The
// rest of the policy is published all the same, or one bad endpoint would keep deleted keys working.
func (g *gateway) addBackends(spec v1alpha1.ModelGatewaySpec, options Options) (first *problem) {
	add := func(name, field string, connection v1alpha1.Connection) {
		if p := checkEndpoints(connection.Endpoints, field+".endpoints", options.AllowedEndpoints); p != nil {
			g.refusedBackends[name] = true
			first = cmp.Or(first, p)
			return
		}
		g.snapshot.Backends[name] = connection
	}
	add("", "spec", spec.Connection)
	for i, backend := range spec.Backends {
		add(backend.Name, fmt.Sprintf("spec.backends[%d]", i), backend.Connection)
	}
	return first
}

// checkRefused takes the backend at an index of a route's targets. Callers and tenants read its message, so the
// endpoint is left to the gateway's status.
func (g *gateway) checkRefused(index int, backend string) *problem {
	if !g.refusedBackends[backend] {
		return nil
	}
	return problemf(ReasonBackendRefused, fmt.Sprintf("spec.targets[%d].backend", index),
		"%s of ModelGateway %s is refused, and the gateway's status says why; have it corrected, or use another backend", backendName(backend), g.snapshot.Gateway)
}

func backendName(backend string) string {
	if backend == "" {
		return "the default backend"
	}
	return fmt.Sprintf("backend %q", backend)
}

func checkEndpoints(endpoints *v1alpha1.Endpoints, field string, allowed []string) *problem {
	if endpoints == nil {
		return nil
	}
	return cmp.Or(checkEndpoint(endpoints.Runtime, field+".runtime", allowed), checkEndpoint(endpoints.Mantle, field+".mantle", allowed))
}

func checkEndpoint(endpoint, field string, allowed []string) *problem {
	if endpoint == "" {
		return nil
	}
	origin, ok := originOf(endpoint)
	if !ok {
		return problemf(ReasonInvalid, field, "%q is not a URL; write it as https://host", endpoint)
	}
	if host, secure := strings.CutPrefix(origin, "https://"); secure && bedrockHost.MatchString(host) {
		return nil
	}
	for _, entry := range allowed {
		if permitted, ok := originOf(entry); ok && permitted == origin {
			return nil
		}
	}
	return problemf(ReasonEndpointNotAllowed, field,
		"%s is not one of Bedrock's own HTTPS hosts; the administrator can add it to the chart's allowedEndpoints (--allowed-endpoints on the command line)", origin)
}

// CheckAllowedEndpoint refuses an entry of Options.AllowedEndpoints that could never match.
func CheckAllowedEndpoint(entry string) error {
	if _, ok := originOf(entry); !ok {
		return fmt.Errorf("%q is not a URL origin; write it as https://host or http://host:port", entry)
	}
	return nil
}

// originOf is scheme://host[:port] in lower case, without the scheme's default port.
func originOf(text string) (string, bool) {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.User != nil {
		return "", false
	}
	defaultPort := map[string]string{"https": ":443", "http": ":80"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort), defaultPort != ""
}
