package policy_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/manifest"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

var _ = Describe("A backend's way out", func() {
	const (
		bundle     = "caBundleSecretRef: {name: ca}, "
		listedHost = `"https://bedrock-runtime.us-west-2.amazonaws.com"`
		otherHost  = `"https://bedrock-runtime.us-east-1.amazonaws.com"`
		mantleHost = `"https://bedrock-mantle.us-east-1.api.aws"`
		notAllowed = policy.ReasonEndpointNotAllowed
	)

	DescribeTable("is checked", func(fields, reason, field string) {
		set, err := manifest.Read("test", strings.NewReader("---\n"+object("ModelGateway", "main",
			"region: us-east-1, backends: [{name: out, region: us-east-1, "+fields+"}]")))
		Expect(err).NotTo(HaveOccurred())
		result := policy.Compile(set.Objects, policy.Options{AllowedEndpoints: []string{"http://proxy:3128", strings.Trim(listedHost, `"`)}})
		Expect(result.Verdicts[0].Reason).To(Equal(reason))
		Expect(strings.TrimPrefix(result.Verdicts[0].Field, "spec.backends[0].")).To(Equal(field))
		for _, snapshot := range result.Snapshots {
			_, published := snapshot.Backends["out"]
			Expect(published).To(Equal(reason == policy.ReasonAccepted))
		}
	},
		Entry("a listed proxy", `proxy: "http://Proxy:3128/"`, policy.ReasonAccepted, ""),
		Entry("a proxy on another port", `proxy: "http://proxy:3129"`, notAllowed, "proxy"),
		Entry("a proxy with Bedrock's name", "proxy: "+otherHost, notAllowed, "proxy"),
		Entry("a proxy that does not parse", `proxy: "http://proxy:port"`, policy.ReasonInvalid, "proxy"),
		Entry("a foreign endpoint behind a listed proxy", `proxy: "http://proxy:3128", endpoints: {runtime: "https://other.test"}`, notAllowed, "endpoints.runtime"),
		Entry("a CA bundle behind a listed proxy", bundle+`proxy: "http://proxy:3128"`, policy.ReasonAccepted, ""),
		Entry("a CA bundle for a listed endpoint", bundle+"endpoints: {runtime: "+listedHost+"}", policy.ReasonAccepted, ""),
		Entry("a CA bundle alone", bundle, notAllowed, "caBundleSecretRef"),
		Entry("a CA bundle for Bedrock's own host", bundle+"endpoints: {runtime: "+otherHost+"}", notAllowed, "endpoints.runtime"),
		Entry("a CA bundle for Mantle's own host", bundle+"endpoints: {runtime: "+listedHost+", mantle: "+mantleHost+"}", notAllowed, "endpoints.mantle"),
		Entry("FIPS at an ordinary host, though listed", "fips: true, endpoints: {runtime: "+listedHost+"}", policy.ReasonInvalid, "endpoints.runtime"),
		Entry("FIPS at Mantle", "fips: true, endpoints: {mantle: "+mantleHost+"}", policy.ReasonInvalid, "endpoints.mantle"),
		Entry("FIPS at an ordinary VPC endpoint with a misleading name",
			`fips: true, endpoints: {runtime: "https://vpce-1-fips.bedrock-runtime.us-east-1.vpce.amazonaws.com"}`, policy.ReasonInvalid, "endpoints.runtime"),
		Entry("a sovereign VPC endpoint", `endpoints: {runtime: "https://vpce-1.bedrock-runtime.eusc-de-east-1.vpce.amazonaws.eu"}`, policy.ReasonAccepted, ""),
		Entry("a host that only starts like one", `endpoints: {runtime: "https://bedrock-runtime.eusc-de-east-1.amazonaws.eu.other.test"}`, notAllowed, "endpoints.runtime"),
	)
})
