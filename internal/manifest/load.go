package manifest

import (
	"io"
	"io/fs"
	"os"
)

// stdinName is the file that problems in standard input name.
const stdinName = "<stdin>"

// Loader reads files and folders.
type Loader struct {
	// Namespace is for objects that name none. Empty means "default".
	Namespace string
	// Stdin is the path "-". A caller that sets it reads its paths only once, so they may also be pipes.
	Stdin io.Reader
}

// Load is Loader.Load with the default namespace and no standard input.
func Load(paths ...string) (*Set, error) { return Loader{}.Load(paths...) }

// Load returns the objects in some paths. Its error is Problems, with everything that is wrong in any of them.
func (l Loader) Load(paths ...string) (*Set, error) { return l.read(paths).result() }

// Read is Load for one stream, which problems call by the given name.
func Read(name string, stream io.Reader) (*Set, error) {
	r := newReader("")
	r.read(name, stream)
	return r.result()
}

func (l Loader) read(paths []string) *reader {
	r := newReader(l.Namespace)
	var stored []string
	for _, path := range paths {
		switch {
		case path == "-" && l.Stdin == nil:
			r.problems = append(r.problems, Problem{File: stdinName, Message: "this command reads only files and folders; save the input to a file"})
		case path == "-":
			r.read(stdinName, l.Stdin)
		case l.Stdin != nil && isPipe(path):
			r.readFile(path)
		default:
			stored = append(stored, path)
		}
	}
	found := Find(stored...)
	r.problems = append(r.problems, found.Problems...)
	for _, path := range found.Files {
		r.readFile(path)
	}
	return r
}

func isPipe(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&fs.ModeNamedPipe != 0
}

func (r *reader) readFile(path string) {
	file, err := os.Open(path)
	if err != nil {
		r.problems = append(r.problems, fileProblem(path, err))
		return
	}
	r.read(path, file)
	_ = file.Close() // only read
}
