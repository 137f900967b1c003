package upstream

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/plan"
)

const (
	runtimeVariable = "AWS_ENDPOINT_URL_BEDROCK_RUNTIME"
	mantleVariable  = "AWS_ENDPOINT_URL_BEDROCK_MANTLE"
)

// Overrides names the variables that are replacing the policy's endpoints.
func Overrides() []string {
	return slices.DeleteFunc([]string{runtimeVariable, mantleVariable}, func(name string) bool { return os.Getenv(name) == "" })
}

// Endpoints are the base URLs of one backend.
type Endpoints struct {
	runtime, mantle string
	// private is set if the runtime endpoint was replaced and Mantle's was not.
	private bool
}

// EndpointsOf puts the environment first, so that a cluster's YAML can be tried against a local simulator.
func EndpointsOf(ctx context.Context, connection v1alpha1.Connection) (Endpoints, error) {
	stated := cmp.Or(connection.Endpoints, &v1alpha1.Endpoints{})
	runtime := cmp.Or(os.Getenv(runtimeVariable), stated.Runtime)
	mantle := cmp.Or(os.Getenv(mantleVariable), stated.Mantle)
	public, err := bedrockruntime.NewDefaultEndpointResolverV2().
		ResolveEndpoint(ctx, bedrockruntime.EndpointParameters{Region: &connection.Region})
	if err != nil {
		return Endpoints{}, fmt.Errorf("find Bedrock in region %q: %w", connection.Region, err)
	}
	return Endpoints{
		runtime: strings.TrimRight(cmp.Or(runtime, public.URI.String()), "/"),
		mantle:  strings.TrimRight(cmp.Or(mantle, "https://bedrock-mantle."+connection.Region+".api.aws"), "/"),
		private: runtime != "" && mantle == "",
	}, nil
}

// URL is where a plan goes. Whoever keeps runtime traffic off the public hosts does not want a prompt sent there
// just to be counted.
func (e Endpoints) URL(p *plan.Plan) (string, error) {
	switch {
	case p.To.Endpoint != v1alpha1.EndpointMantle:
		return e.runtime + p.Path, nil
	case p.Diverted && e.private:
		return "", plan.NoCounter(p.To)
	}
	return e.mantle + p.Path, nil
}
