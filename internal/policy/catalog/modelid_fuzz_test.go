package catalog_test

import (
	"strings"
	"testing"

	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

func FuzzParseID(f *testing.F) {
	for _, seed := range []string{
		"", "arn:", "Claude-Sonnet-4-5-20250929", "us-gov.anthropic.claude-haiku-4-5-20251001-v1:0", "ai21.jamba-1-5-mini-v1:0",
		"global.amazon.nova-2-lite-v1:0:256k", "arn:aws:bedrock:us-east-1::foundation-model/anthropic.claude-opus-4-6-v1",
		"arn:aws:bedrock:us-east-1:111122223333:application-inference-profile/abc",
		"ARN:aws:bedrock:us-east-1::foundation-model/anthropic.claude-opus-4-7",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		id := catalog.ParseID(text)
		if strings.HasPrefix(text, "arn:") && id.String() != text {
			t.Fatalf("the ARN %q became %q", text, id)
		}
		if !strings.HasPrefix(id.Base, id.Name()) {
			t.Fatalf("%q is named %q", id.Base, id.Name())
		}
		// What goes to Bedrock must be the model that the gateway took it for.
		if again := catalog.ParseID(id.String()); again.String() != id.String() || again.IsClaude() != id.IsClaude() {
			t.Fatalf("%q reads as %#v, but is sent as %#v", text, id, again)
		}
	})
}
