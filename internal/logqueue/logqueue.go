// Package logqueue writes a log in the background, so that a reader who stops reading holds nothing up.
package logqueue

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

const (
	// maxBytes bounds the lines that wait. It is several thousand lines of the access log.
	maxBytes = 8 << 20
	// stallTime is how long one line may take to write before Flush gives up on the reader.
	stallTime = 2 * time.Second
)

// ExitTimeout is how long a slow reader gets, at an exit, for the lines that still wait.
const ExitTimeout = 5 * time.Second

// Queue holds the lines that are not written yet. It has a goroutine only while there are some.
type Queue struct {
	// out takes the queue's own reports.
	out     slog.Handler
	dropped atomic.Uint64
	// reported is how many of the dropped lines the log has told of. Only the writing goroutine uses it.
	reported uint64

	mu    sync.Mutex
	lines []line
	bytes int
	// idle is closed when the writing goroutine ends, and is nil while there is none.
	idle chan struct{}
	// progress is when that goroutine began its current line.
	progress time.Time
}

type line struct {
	ctx    context.Context
	to     slog.Handler
	record slog.Record
	bytes  int
}

// Wrap returns a logger that never waits for the given one, and its queue. A logger from Wrap is returned as it is.
func Wrap(logger *slog.Logger) (*slog.Logger, *Queue) {
	if h, ok := logger.Handler().(handler); ok {
		return logger, h.queue
	}
	q := &Queue{out: logger.Handler()}
	return slog.New(handler{q.out, q}), q
}

// Dropped counts the lines that found the queue full, or could not be written.
func (q *Queue) Dropped() uint64 { return q.dropped.Load() }

// Flush waits until every line is written, and reports whether that happened. It gives up after the timeout, or
// sooner if nothing reads the log.
func (q *Queue) Flush(timeout time.Duration) bool {
	deadline := time.Now().Add(timeout)
	for {
		q.mu.Lock()
		idle, wait := q.idle, min(time.Until(deadline), stallTime-time.Since(q.progress))
		q.mu.Unlock()
		if idle == nil || wait <= 0 {
			return idle == nil
		}
		select {
		case <-idle:
			return true
		case <-time.After(wait):
		}
	}
}

func (q *Queue) add(l line) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.idle != nil && q.bytes+l.bytes > maxBytes {
		q.dropped.Add(1)
		return
	}
	q.lines = append(q.lines, l)
	q.bytes += l.bytes
	if q.idle == nil {
		q.idle, q.progress = make(chan struct{}), time.Now()
		go q.writeAll()
	}
}

func (q *Queue) writeAll() {
	for l, ok := q.next(); ok; l, ok = q.next() {
		if !write(l) {
			q.dropped.Add(1)
			continue
		}
		q.reportDrops()
	}
}

// next takes the oldest line. If there is none, the queue is idle.
func (q *Queue) next() (line, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.lines) == 0 {
		close(q.idle)
		q.idle, q.lines = nil, nil
		return line{}, false
	}
	l := q.lines[0]
	q.lines[0], q.lines = line{}, q.lines[1:]
	q.bytes -= l.bytes
	q.progress = time.Now()
	return l, true
}

// reportDrops tells the reader of a gap, once it has caught up.
func (q *Queue) reportDrops() {
	dropped := q.Dropped()
	if dropped == q.reported {
		return
	}
	q.mu.Lock()
	behind := len(q.lines) > 0
	q.mu.Unlock()
	if behind {
		return
	}
	record := slog.NewRecord(time.Now(), slog.LevelWarn, "log lines were dropped", 0)
	record.AddAttrs(slog.Uint64("count", dropped-q.reported))
	if write(line{ctx: context.Background(), to: q.out, record: record}) {
		q.reported = dropped
	}
}

func write(l line) (written bool) {
	defer func() { _ = recover() }() // on this goroutine, a handler's panic would end the process
	return l.to.Handle(l.ctx, l.record) == nil
}

// handler passes its records to another handler by way of a queue.
type handler struct {
	slog.Handler
	queue *Queue
}

func (h handler) Handle(ctx context.Context, record slog.Record) error {
	l := line{ctx: context.WithoutCancel(ctx), to: h.Handler, record: record.Clone()}
	l.bytes = int(unsafe.Sizeof(l)) + len(record.Message)
	for attr := range record.Attrs {
		l.bytes += int(unsafe.Sizeof(attr))
		if attr.Value.Kind() == slog.KindString {
			l.bytes += len(attr.Value.String())
		}
	}
	h.queue.add(l)
	return nil
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return handler{h.Handler.WithAttrs(attrs), h.queue}
}

func (h handler) WithGroup(name string) slog.Handler {
	return handler{h.Handler.WithGroup(name), h.queue}
}
