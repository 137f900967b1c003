package feed

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/outcrop-dev/outcrop/internal/manifest"
)

const (
	// settleTime lets a save of several steps, or of several files, finish before it is taken.
	settleTime = 100 * time.Millisecond
	// unsureSettleTime replaces it for a file of which the system cannot say whether a program is writing it.
	unsureSettleTime = 500 * time.Millisecond
	// maxDelay is how long changes that keep coming may put off a reload.
	maxDelay = 400 * time.Millisecond
	// longWrite is how long a file may be written to before that is reported.
	longWrite = 2 * time.Second
)

// reading is what was found at a path. The zero value means that nothing is there.
type reading struct {
	state readState
	text  string
	// problem says why there is no text.
	problem string
}

type readState int

const (
	absent readState = iota
	readable
	unreadable
)

// writeState says whether some program has a file open for writing.
type writeState int

const (
	noWriter writeState = iota
	hasWriter
	writerUnknown
)

// change is a reading that has not settled yet.
type change struct {
	reading
	writer writeState
	// The times since which the path has differed from its settled reading, had no writer, and read the same.
	began, closed, steady time.Time
}

func (c *change) hasSettled(now time.Time) bool {
	switch c.writer {
	case hasWriter:
		return false
	case writerUnknown:
		return now.Sub(c.steady) >= unsureSettleTime
	}
	return now.Sub(c.steady) >= settleTime || c.state == readable && now.Sub(c.closed) >= maxDelay
}

// scanner finds out what some paths hold, leaving out saves that are not finished. It reads them again and again,
// because a watch misses a renamed parent folder, a new mount and an edit from another machine, and can fail to start.
type scanner struct {
	paths   []string
	writers *writers
	settled map[string]reading
	pending map[string]*change
}

func newScanner(paths []string) *scanner {
	return &scanner{paths: paths, writers: newWriters(), settled: map[string]reading{}, pending: map[string]*change{}}
}

// scan reads the paths once, and reports whether that changed the settled readings.
func (s *scanner) scan(now time.Time) bool {
	latest := s.readAll()
	for path, found := range latest {
		s.note(path, found, now)
	}
	maps.DeleteFunc(s.pending, func(path string, _ *change) bool {
		_, listed := latest[path]
		return !listed
	})

	var ready []string
	var saving, overdue bool
	for path, c := range s.pending {
		if c.hasSettled(now) {
			ready = append(ready, path)
			overdue = overdue || now.Sub(c.closed) >= maxDelay
		} else if c.writer != hasWriter {
			saving = true
		}
	}
	// Files that are saved together, as by a checkout, take effect together.
	if saving && !overdue {
		return false
	}
	for _, path := range ready {
		s.settled[path] = s.pending[path].reading
		delete(s.pending, path)
	}
	maps.DeleteFunc(s.settled, func(_ string, r reading) bool { return r == reading{} })
	return len(ready) > 0
}

// note records how a path differs from its settled reading.
func (s *scanner) note(path string, found reading, now time.Time) {
	if found == s.settled[path] {
		delete(s.pending, path)
		return
	}
	writer := noWriter
	if found.state == readable {
		// A writer may have finished since the first read, so only what is read after asking counts.
		found = readFile(path, func(file *os.File) { writer = s.writers.check(file) })
	}
	c := s.pending[path]
	if c == nil {
		c = &change{began: now, closed: now, steady: now}
		s.pending[path] = c
	}
	if writer == hasWriter || c.writer == hasWriter {
		c.closed, c.steady = now, now
	}
	if found != c.reading {
		c.steady = now
	}
	c.reading, c.writer = found, writer
}

// readAll has an entry for each path that is there now, or has a settled reading.
func (s *scanner) readAll() map[string]reading {
	found := manifest.Find(s.paths...)
	s.writers.watch(found)
	// With every path gone, the policy is being replaced or its disk is away. That is not taken for a deletion.
	allGone := len(found.Files) == 0 && len(found.Folders) == 0
	deleted := func(path string) bool {
		_, err := os.Stat(path)
		return !allGone && errors.Is(err, fs.ErrNotExist)
	}

	latest := map[string]reading{}
	for path := range s.settled {
		latest[path] = reading{}
		inUnreadableFolder := slices.ContainsFunc(found.Problems, func(p manifest.Problem) bool { return within(p.File, path) })
		if inUnreadableFolder && !deleted(path) {
			latest[path] = reading{state: unreadable}
		}
	}
	for _, p := range found.Problems {
		latest[p.File] = reading{state: unreadable, problem: p.Message}
		if deleted(p.File) {
			latest[p.File] = reading{state: absent, problem: p.Message}
		}
	}
	for _, path := range found.Files {
		latest[path] = readFile(path, func(*os.File) {})
	}
	return latest
}

// unfinished lists the files that have been written to for a long time.
func (s *scanner) unfinished(now time.Time) (problems manifest.Problems) {
	for _, path := range slices.Sorted(maps.Keys(s.pending)) {
		if now.Sub(s.pending[path].began) >= longWrite {
			problems = append(problems, manifest.Problem{File: path, Message: "is still being written; end the program that has it open, or replace the file"})
		}
	}
	return problems
}

func within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// readFile calls opened before it reads.
func readFile(path string, opened func(*os.File)) reading {
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		opened(file)
		// The extra byte lets the parser see that the file is too large.
		data, err = io.ReadAll(io.LimitReader(file, manifest.MaxFileSize+1))
		_ = file.Close() // only read
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return reading{state: unreadable, problem: err.Error()}
	}
	return reading{state: readable, text: string(data)}
}
