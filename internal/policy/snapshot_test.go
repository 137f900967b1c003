package policy_test

import (
	"bytes"
	"compress/gzip"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/policy"
)

var _ = It("neither writes nor reads a snapshot that packs small but unpacks beyond the limit", func() {
	huge := strings.Repeat("a", 64<<20)
	Expect((&policy.Snapshot{Version: policy.SchemaVersion, Gateway: huge}).Encode()).Error().To(MatchError(policy.ErrTooLarge))

	var packed bytes.Buffer
	zip, err := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	Expect(err).NotTo(HaveOccurred())
	Expect(zip.Write([]byte(`{"version":1,"gateway":"` + huge + `"}`))).Error().NotTo(HaveOccurred())
	Expect(zip.Close()).To(Succeed())
	Expect(policy.Decode(packed.Bytes())).Error().To(MatchError(policy.ErrTooLarge))
})
