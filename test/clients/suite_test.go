//go:build e2e

package clients

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestClients(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Clients")
}

// installed is the folder into which hack/tools.sh put a client.
func installed(tool string) string {
	GinkgoHelper()
	dir, err := filepath.Abs(filepath.Join("../../bin", tool))
	Expect(dir, err).To(BeADirectory(), "run hack/tools.sh %s", tool)
	return dir
}
