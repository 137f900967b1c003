package manifest_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/manifest"
)

var _ = It("reads every manifest that the docs show", func() {
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```|<<'?EOF'?\n(.*?)\nEOF")
	pages, err := filepath.Glob("../../docs/*.md")
	Expect(err).NotTo(HaveOccurred())
	whole, read := regexp.MustCompile(`(?m)^\{?apiVersion: outcrop\.dev`), 0
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		Expect(err).NotTo(HaveOccurred())
		for _, block := range blocks.FindAllStringSubmatch(string(text), -1) {
			if shown := block[1] + block[2]; whole.MatchString(shown) {
				Expect(manifest.Read(page, strings.NewReader(shown))).Error().NotTo(HaveOccurred(), shown)
				read++
			}
		}
	}
	Expect(read).To(BeNumerically(">=", 8))
})
