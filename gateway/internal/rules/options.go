package rules

import (
	"cmp"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// ApplyOptions applies the rules that need no body, and so also hold for one in a model's own format.
func ApplyOptions(r *hub.Request) error {
	if err := stampClient(r); err != nil {
		return err
	}
	setServiceTier(r)
	dropRefusedTier(r)
	return requireGuardrail(r)
}

// setServiceTier puts the target's tier in place of the caller's.
func setServiceTier(r *hub.Request) {
	tier := r.To.Target.ServiceTier
	switch {
	case tier == "" || r.Call.Count:
	case !r.To.TakesServiceTier():
		r.Options.Tier = ""
		if tier != "default" {
			r.Changes.Add(hub.RuleSkipped, "service_tier:"+tier, routeCause(r))
		}
	case r.Options.Tier != tier:
		r.Options.Tier = tier
		r.Changes.Add(hub.RuleAdded, "service_tier:"+tier, routeCause(r))
	}
}

// dropRefusedTier leaves the request to the model's default tier. A tier that the route's owner chose always goes.
func dropRefusedTier(r *hub.Request) {
	if r.Options.Tier == "" || r.To.Target.ServiceTier != "" {
		return
	}
	field := "service_tier=" + r.Options.Tier
	// On the other protocols the tier does not travel in a field of this name.
	inBody := r.To.Protocol == v1alpha1.ProtocolChatCompletions || r.To.Protocol == v1alpha1.ProtocolResponses
	if inBody && r.To.Model.Refuses("service_tier") {
		field = "service_tier"
	}
	if r.To.Model.Refuses(field) {
		r.Options.Tier = ""
		r.Changes.Lose(hub.RuleDropped, field, r.To.Model.Source)
	}
}

// clientStamp is the key of the request metadata that names the caller.
const clientStamp = "outcrop-client"

// stampClient replaces any stamp of the caller's own, so that nobody can pass cost on to another.
func stampClient(r *hub.Request) error {
	switch {
	case !r.To.Route.Spec.StampClient || r.Call.Count:
		return nil
	case r.To.Endpoint == v1alpha1.EndpointMantle:
		r.Changes.Add(hub.RuleSkipped, "request_metadata", routeCause(r))
		return nil
	}
	metadata, err := j.ParseString(cmp.Or(r.Options.Metadata, "{}"))
	if err != nil || metadata.Kind() != j.KindObject {
		return apierror.Invalid("requestMetadata: must be a JSON object")
	}
	name := cmp.Or(r.Call.Caller.Name, "anonymous")
	r.Options.Metadata = metadata.Set(clientStamp, j.String(name[:min(len(name), maxMetadataValue)])).String()
	r.Changes.Add(hub.RuleAdded, "request_metadata", routeCause(r))
	return nil
}

const maxMetadataValue = 256
