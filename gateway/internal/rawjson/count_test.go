package rawjson_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

func TestCountValuesIgnoresWhatIsInStrings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() j.Value {
		var b strings.Builder
		for range random.IntN(6) {
			b.WriteByte(`"\,[{a`[random.IntN(6)])
		}
		return j.String(b.String())
	}
	for range 1000 {
		document := j.Array(text(), j.Object(j.Field(text().Text(), text())), text()).String()
		if got := j.CountValues(document); got != 5 {
			t.Fatalf("%s has 5 values, not %d", document, got)
		}
		j.CountValues(document[:random.IntN(len(document))]) // a cut document must not make it panic
	}
}

func TestPiecesAreEqualHoweverTheyAreCut(t *testing.T) {
	pieces := j.Pieces{"ab", "", "cde"}
	if !pieces.Equal(j.Pieces{"", "a", "bcd", "e", ""}) || pieces.Equal(j.Pieces{"abcd", "f"}) || pieces.Equal(j.Pieces{"abcd"}) {
		t.Error("pieces must compare as their text does")
	}
}
