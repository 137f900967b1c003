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

// compileBackends returns every backend even beside a problem, so that routes are still judged on their own merits.
func compileBackends(spec v1alpha1.ModelGatewaySpec, allowed []string) (map[string]v1alpha1.Connection, *problem) {
	backends := map[string]v1alpha1.Connection{"": spec.Connection}
	first := checkEndpoints(spec.Endpoints, "spec.endpoints", allowed)
	for i, backend := range spec.Backends {
		backends[backend.Name] = backend.Connection
		if first == nil {
			first = checkEndpoints(backend.Endpoints, fmt.Sprintf("spec.backends[%d].endpoints", i), allowed)
		}
	}
	return backends, first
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
