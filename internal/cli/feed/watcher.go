package feed

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/outcrop-dev/outcrop/internal/manifest"
)

// maxLinks ends a loop of symbolic links.
const maxLinks = 40

// watcher notices when some paths may read differently. It watches folders, because editors and the kubelet
// replace files and links, and a watch on a file would stay with the old one.
type watcher struct {
	notify *fsnotify.Watcher
	// entries are the files and links that the paths lead through; folders are those whose every manifest counts.
	entries, folders map[string]bool
}

func newWatcher() (*watcher, error) {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("watch policy files: %w", err)
	}
	return &watcher{notify: notify}, nil
}

func (w *watcher) close() { _ = w.notify.Close() }

// aim points the watcher at whatever the paths lead to now.
func (w *watcher) aim(paths []string) error {
	w.entries, w.folders = map[string]bool{}, map[string]bool{}
	found := manifest.Find(paths...)
	for _, path := range slices.Concat(paths, found.Files) {
		w.trace(path)
	}
	for _, problem := range found.Problems {
		w.trace(problem.File)
	}
	wanted := map[string]bool{}
	for _, path := range found.Folders {
		folder := w.trace(path)
		w.folders[folder], wanted[folder] = true, true
	}
	for entry := range w.entries {
		wanted[filepath.Dir(entry)] = true
	}
	for _, folder := range w.notify.WatchList() {
		if !wanted[folder] {
			_ = w.notify.Remove(folder) // it may be gone already
		}
	}
	var failures []error
	for folder := range wanted {
		w.entries[folder] = true
		if err := w.notify.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
			failures = append(failures, fmt.Errorf("watch %s: %w", folder, err))
		}
	}
	return errors.Join(failures...)
}

// trace resolves a path as far as it exists, noting each link on the way and the place where it ends.
func (w *watcher) trace(path string) string {
	const separator = string(filepath.Separator)
	path, _ = filepath.Abs(path) // it fails only without a working directory, which reading the path reports
	at, rest := separator, strings.Split(path, separator)
	for links := 0; len(rest) > 0 && links < maxLinks; {
		at, rest = filepath.Join(at, rest[0]), rest[1:]
		target, err := os.Readlink(at)
		if errors.Is(err, fs.ErrNotExist) {
			break
		}
		if err != nil {
			continue // not a link
		}
		w.entries[at] = true
		links++
		at, rest = filepath.Dir(at), append(strings.Split(target, separator), rest...)
		if filepath.IsAbs(target) {
			at = separator
		}
	}
	w.entries[at] = true
	return at
}

// wait returns true once there has been a change and then a quiet spell, and false when ctx ends.
func (w *watcher) wait(ctx context.Context, quiet time.Duration) bool {
	var settled <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return false
		case <-settled:
			return true
		case <-w.notify.Errors:
			// Events were lost, so anything may have changed.
			settled = time.After(quiet)
		case event := <-w.notify.Events:
			if w.concerns(event) {
				settled = time.After(quiet)
			}
		}
	}
}

// concerns leaves out busy neighbours, such as the gateway's own log, which would put a reload off for ever.
func (w *watcher) concerns(event fsnotify.Event) bool {
	path := filepath.Clean(event.Name)
	if w.entries[path] {
		return true
	}
	if !w.folders[filepath.Dir(path)] {
		return false
	}
	if manifest.Wanted(path) {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
