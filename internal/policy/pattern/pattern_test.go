package pattern_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/policy/pattern"
)

func TestPattern(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Pattern")
}

var _ = DescribeTable("A pattern is an exact name, or a prefix followed by *", func(text, name string, want bool) {
	Expect(pattern.Matches(text, name)).To(Equal(want))
	Expect(pattern.MatchesAny([]string{"other", text}, name)).To(Equal(want))
},
	Entry(nil, "a", "a", true), Entry(nil, "a", "ab", false), Entry(nil, "a*", "a", true), Entry(nil, "a*", "ab", true),
	Entry(nil, "a*", "ba", false), Entry(nil, "*", "", true), Entry(nil, "a*c", "abc", false), Entry(nil, "ab", "a*", false),
)
