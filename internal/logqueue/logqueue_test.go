package logqueue_test

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/logqueue"
)

// reader is the far end of a log. It calls before ahead of each line.
type reader struct {
	before func() error
	got    bytes.Buffer
}

func (r *reader) Write(line []byte) (int, error) {
	if err := r.before(); err != nil {
		return 0, err
	}
	return r.got.Write(line)
}

func logTo(r *reader) (*slog.Logger, *logqueue.Queue) {
	return logqueue.Wrap(slog.New(slog.NewTextHandler(r, nil)))
}

func TestSlowReaderGetsEveryLineInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, start := NewWithT(t), time.Now()
		r := &reader{before: func() error { time.Sleep(time.Millisecond); return nil }}
		logger, queue := logTo(r)
		for i := range 3000 {
			logger.With("a", 1).WithGroup("b").Info("line", "i", i)
		}
		g.Expect(time.Since(start)).To(BeZero())
		g.Expect(queue.Flush(logqueue.ExitTimeout)).To(BeTrue())
		lines := strings.Split(strings.TrimSpace(r.got.String()), "\n")
		g.Expect(lines).To(HaveLen(3000))
		for i, line := range lines {
			g.Expect(line).To(HaveSuffix(" a=1 b.i=%d", i))
		}
	})
}

func TestStalledReaderLosesOnlyCountedLines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, start, resume := NewWithT(t), time.Now(), make(chan struct{})
		r := &reader{before: func() error { <-resume; return nil }}
		logger, queue := logTo(r)
		const lines = 200
		for range lines {
			logger.Info("line", "text", strings.Repeat("x", 100<<10))
		}
		g.Expect(queue.Flush(time.Hour)).To(BeFalse())
		g.Expect(queue.Flush(time.Hour)).To(BeFalse())
		g.Expect(time.Since(start)).To(Equal(2 * time.Second))

		close(resume)
		synctest.Wait()
		written := strings.Count(r.got.String(), "msg=line")
		g.Expect(r.got.Len()).To(BeNumerically("~", 8<<20, 300<<10))
		g.Expect(queue.Dropped()).To(BeEquivalentTo(lines - written))
		g.Expect(strings.HasSuffix(r.got.String(), fmt.Sprintf("dropped\" count=%d\n", lines-written))).To(BeTrue())
	})
}

func TestFailedWritesAreCounted(t *testing.T) {
	for name, fail := range map[string]func() error{
		"an error": func() error { return io.ErrClosedPipe },
		"a panic":  func() error { panic("no") },
	} {
		synctest.Test(t, func(t *testing.T) {
			logger, queue := logTo(&reader{before: fail})
			again, _ := logqueue.Wrap(logger)
			logger.Info("one")
			again.Info("two")
			synctest.Wait()
			NewWithT(t).Expect(queue.Dropped()).To(BeEquivalentTo(2), name)
		})
	}
}
