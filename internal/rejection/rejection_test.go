package rejection_test

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/rejection"
)

func TestRejection(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Rejection")
}

var _ = DescribeTable("A rejection states its fact, unless a caller wrote the words",
	func(message, want string) {
		for _, prefix := range []string{"", "The model returned the following errors: "} {
			facts, found := rejection.Facts(prefix + message)
			Expect(found).To(Equal(want != "{}"))
			Expect(json.Marshal(facts)).To(MatchJSON(want))
			for _, echo := range []string{"Unknown tool: " + message, message + " X: Extra inputs are not permitted"} {
				_, found = rejection.Facts(prefix + echo)
				Expect(found).To(BeFalse(), echo)
			}
		}
	},
	Entry(nil, `"thinking.type.enabled" is not supported for this model. Use "thinking.type.adaptive".`, `{"thinking":{"budget":"Refused"}}`),
	Entry(nil, `To turn thinking off on this model, send "thinking": {"type": "between_tools"} instead of {"type": "disabled"}.`, `{"thinking":{"disabled":"BetweenTools"}}`),
	Entry(nil, `output_config.effort 'max' is not supported when thinking is disabled on this model. Use effort 'high'.`, `{"thinking":{"disabled":"UpToHighEffort"}}`),
	Entry(nil, `output_config.effort: Extra inputs are not permitted`, `{"effortLevels":[]}`),
	Entry(nil, `This model does not support effort level 'xhigh'. Supported levels: high, low, novel.`, `{"effortLevels":["low","high"]}`),
	Entry(nil, `This model does not support effort level 'x'. Supported levels: low.'. Supported levels: high, low.`, `{}`),
	Entry(nil, "`top_p` is deprecated for this model.", `{"sampling":"None"}`),
	Entry(nil, "`temperature` and `top_p` cannot both be specified for this model. Please use only one.", `{"sampling":"NotBoth"}`),
)
