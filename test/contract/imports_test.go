package contract_test

import (
	"os/exec"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("Packages keep to their side, through every indirect import", func(tree string, banned ...string) {
	list := exec.Command("go", "list", "-deps", module+tree+"/...")
	list.Stderr = GinkgoWriter
	out, err := list.Output()
	Expect(err).NotTo(HaveOccurred())
	imports := strings.Fields(string(out))
	Expect(imports).To(ContainElement(HavePrefix(module + tree)))
	for _, other := range banned {
		Expect(imports).NotTo(ContainElement(HavePrefix(module + other)))
	}
},
	Entry("the gateway knows neither the operator nor the simulator", "gateway", "controllers", "internal/bedrocksim"),
	Entry("the operator does not know the gateway", "controllers", "gateway"),
	Entry("the simulator shares nothing with what it judges", "internal/bedrocksim", "gateway", "controllers", "internal/policy", "internal/rejection", "api"),
	Entry("the API types stand alone", "api", "gateway", "controllers", "internal"),
)
