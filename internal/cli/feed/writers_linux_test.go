package feed

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/manifest"
)

var _ = DescribeTable("Another user's file counts as being written", func(end func(*os.File) error) {
	folder, w := GinkgoT().TempDir(), newWriters()
	DeferCleanup(w.close)
	path := filepath.Join(folder, "key.yaml")
	state := func() writeState {
		w.watch(manifest.Find(folder))
		return w.checkEvents(path)
	}
	Expect(os.WriteFile(path, []byte("old"), 0o600)).To(Succeed())
	Expect(state()).To(Equal(writerUnknown))

	file, err := os.Create(path)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { _ = file.Close() })
	Expect(state()).To(Equal(hasWriter))
	Expect(end(file)).To(Succeed())
	Expect(state()).To(Equal(writerUnknown))
},
	Entry("until it is closed", (*os.File).Close),
	Entry("until it is replaced", func(file *os.File) error {
		Expect(os.WriteFile(file.Name()+".new", nil, 0o600)).To(Succeed())
		return os.Rename(file.Name()+".new", file.Name())
	}),
)
