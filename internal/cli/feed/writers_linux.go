package feed

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/outcrop-dev/outcrop/internal/manifest"
)

// writers tells whether a program is writing a file. A lease gives a sure answer, but only to the file's owner and
// to root. For other users' files it follows inotify's events, which miss a write that began before the watch.
type writers struct {
	// inotify is negative if the system had no instance left.
	inotify int
	// unclosed holds the files that were changed and have not been closed since.
	unclosed map[entry]bool
	events   [4096]byte
}

// entry is a name in a watched folder.
type entry struct {
	folder int
	name   string
}

func newWriters() *writers {
	inotify, _ := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK) // without it, the answer is "unknown"
	return &writers{inotify: inotify, unclosed: map[entry]bool{}}
}

func (w *writers) close() { _ = unix.Close(w.inotify) }

// watch follows the writes in the folders that were found, and in those that hold the files.
func (w *writers) watch(found manifest.Found) {
	folders := map[string]bool{}
	for _, folder := range found.Folders {
		folders[folder] = true
	}
	for _, file := range found.Files {
		folders[filepath.Dir(file)] = true
	}
	for folder := range folders {
		w.watchFolder(folder)
	}
	w.readEvents()
}

// watchFolder returns the folder's watch, which is the same each time, or a negative number.
func (w *writers) watchFolder(folder string) int {
	watch, _ := unix.InotifyAddWatch(w.inotify, folder, unix.IN_MODIFY|unix.IN_CLOSE_WRITE|unix.IN_MOVE|unix.IN_DELETE|unix.IN_EXCL_UNLINK)
	return watch
}

func (w *writers) readEvents() {
	for {
		n, err := unix.Read(w.inotify, w.events[:])
		if err != nil {
			return // there are no more
		}
		for rest := w.events[:n]; len(rest) > 0; {
			var event unix.InotifyEvent
			header, _ := binary.Decode(rest, binary.NativeEndian, &event) // the kernel gives only whole events
			end := header + int(event.Len)
			file := entry{int(event.Wd), unix.ByteSliceToString(rest[header:end])}
			rest = rest[end:]
			switch {
			case event.Mask&unix.IN_Q_OVERFLOW != 0:
				clear(w.unclosed) // a lost close would hold its file back for ever
			case event.Mask&unix.IN_MODIFY != 0:
				w.unclosed[file] = true
			default:
				delete(w.unclosed, file)
			}
		}
	}
}

// check takes a file that is open for reading. After the answer noWriter, writers wait until the file is closed.
func (w *writers) check(file *os.File) writeState {
	_, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	switch {
	case err == nil:
		return noWriter
	case errors.Is(err, unix.EAGAIN) && !onNetwork(file):
		return hasWriter
	}
	return w.checkEvents(file.Name())
}

func (w *writers) checkEvents(path string) writeState {
	path, err := filepath.EvalSymlinks(path)
	if err == nil && w.unclosed[entry{w.watchFolder(filepath.Dir(path)), filepath.Base(path)}] {
		return hasWriter
	}
	return writerUnknown
}

// onNetwork reports whether a file is on NFS or SMB, which also refuse a lease when nobody is writing.
func onNetwork(file *os.File) bool {
	var system unix.Statfs_t
	if unix.Fstatfs(int(file.Fd()), &system) != nil {
		return true
	}
	kind := uint32(system.Type)
	return kind == unix.NFS_SUPER_MAGIC || kind == unix.CIFS_SUPER_MAGIC || kind == unix.SMB2_SUPER_MAGIC
}
