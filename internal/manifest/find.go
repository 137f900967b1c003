package manifest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Found is what some paths stand for. What several paths lead to is listed once.
type Found struct {
	Files, Folders []string
	Problems       Problems
	seen           map[string]bool
}

// Find lists the given files, and the YAML and JSON files in the given folders and below. It follows links.
func Find(paths ...string) Found {
	found := Found{seen: map[string]bool{}}
	for _, path := range paths {
		found.visit(path, true)
	}
	return found
}

// Wanted reports whether a file of this name is read when it is found in a folder.
func Wanted(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	extension := filepath.Ext(name)
	return !hidden(name) && slices.Contains([]string{".yaml", ".yml", ".json"}, extension) &&
		strings.TrimSuffix(name, extension) != "kustomization"
}

// hidden covers editors' lock files, and the folders in which a mounted ConfigMap keeps its real files.
func hidden(name string) bool { return strings.HasPrefix(name, ".") }

func (f *Found) visit(path string, named bool) {
	info, err := os.Stat(path)
	isFolder := err == nil && info.IsDir()
	if !named && !isFolder && !Wanted(path) {
		return
	}
	if err != nil {
		f.Problems = append(f.Problems, fileProblem(path, err))
		return
	}
	if !isFolder && !info.Mode().IsRegular() {
		f.Problems = append(f.Problems, Problem{File: path, Message: "is neither a regular file nor a folder"})
		return
	}
	identity, err := filepath.Abs(path)
	if err == nil {
		identity, err = filepath.EvalSymlinks(identity)
	}
	switch {
	case err != nil:
		f.Problems = append(f.Problems, fileProblem(path, err))
	case f.seen[identity]:
	case isFolder:
		f.seen[identity] = true
		f.visitFolder(path)
	default:
		f.seen[identity] = true
		f.Files = append(f.Files, path)
	}
}

func (f *Found) visitFolder(path string) {
	f.Folders = append(f.Folders, path)
	entries, err := os.ReadDir(path)
	if err != nil {
		f.Problems = append(f.Problems, fileProblem(path, err))
	}
	for _, entry := range entries {
		if !hidden(entry.Name()) {
			f.visit(filepath.Join(path, entry.Name()), false)
		}
	}
}
