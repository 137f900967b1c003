package server

import (
	"net/http"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
	"github.com/outcrop-dev/outcrop/internal/policy"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

// listProfiles answers from the policy what Claude Code asks Bedrock at start: which prefix to use, and which model
// an id stands for. It often asks with no key, and then learns nothing, at once.
func (x *exchange) listProfiles(authenticated bool) error {
	if name := x.route.Model; name != "" {
		to := x.policy.Describe(name)
		if !authenticated || to == nil || to.Hidden() || !x.key.Allows(name) {
			return apierror.Errorf(http.StatusNotFound, "No inference profile %.200q is known.", name)
		}
		return x.relay.JSON(profileOf(name, to).Bytes())
	}
	var summaries []j.Value
	if authenticated && x.request.URL.Query().Get("type") != "APPLICATION" {
		for _, name := range x.policy.Profiles(x.key) {
			summaries = append(summaries, profileOf(name, x.policy.Describe(name)))
		}
	}
	return x.relay.JSON(j.Object(j.Field("inferenceProfileSummaries", j.Array(summaries...))).Bytes())
}

// profileOf leaves account and region out of the ARNs that it makes up.
func profileOf(name string, to *policy.Destination) j.Value {
	id := catalog.ParseID(name)
	kind, arn := "SYSTEM_DEFINED", id.ARN
	if id.Prefix == "" {
		kind = "APPLICATION"
	}
	if arn == "" {
		arn = "arn:aws:bedrock:::inference-profile/" + name
	}
	return j.Object(
		j.Field("inferenceProfileId", j.String(name)), j.Field("inferenceProfileName", j.String(name)),
		j.Field("inferenceProfileArn", j.String(arn)), j.Field("type", j.String(kind)), j.Field("status", j.String("ACTIVE")),
		j.Field("models", j.Array(j.Object(j.Field("modelArn", j.String("arn:aws:bedrock:::foundation-model/"+to.ID.Base))))))
}
