package cli

import (
	"context"
	"runtime"
	"runtime/metrics"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("The collector's pace", func() {
	// percent is the setting after one more collection.
	percent := func() uint64 {
		runtime.GC()
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}

	It("is slow for a heap below the headroom, and Go's own for a larger one", func(spec SpecContext) {
		const headroom = 256 << 20
		ctx, stop := context.WithCancel(spec)
		defer stop()
		keepHeadroom(ctx, headroom)
		Eventually(percent).Should(BeNumerically(">", 100))

		held := make([]byte, headroom)
		Eventually(percent).Should(BeEquivalentTo(100))
		runtime.KeepAlive(held)
		Eventually(percent).Should(BeNumerically(">", 100))

		stop()
		Eventually(percent).Should(BeEquivalentTo(100))
	})
})
