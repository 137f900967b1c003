package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	goyaml "go.yaml.in/yaml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// MaxFileSize is the most bytes that one file may hold.
const MaxFileSize = 16 << 20

// decode returns a stream's YAML or JSON documents as the API server would hold them, up to the first that does
// not parse. An empty document is nil.
func decode(stream io.Reader) (documents []any, err error) {
	data, err := io.ReadAll(io.LimitReader(stream, MaxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxFileSize {
		return nil, fmt.Errorf("the file is over the limit of %d MiB; split it", MaxFileSize>>20)
	}
	// One decoder over the whole file, so that line numbers in errors are the file's.
	decoder := goyaml.NewDecoder(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop)))
	decoder.SetStrict(true)
	for {
		var parsed, document any
		if err := decoder.Decode(&parsed); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return documents, err
		}
		// Kubernetes' own conversion gives keys and numbers the types that its validators expect.
		text, err := goyaml.Marshal(parsed)
		if err != nil {
			return documents, err
		}
		if err := yaml.Unmarshal(text, &document); err != nil {
			return documents, err
		}
		documents = append(documents, document)
	}
}
