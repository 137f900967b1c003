package policydiff

import (
	"bytes"
	"fmt"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxValue is how many characters of a value are shown.
const maxValue = 120

var plainMember = regexp.MustCompile(`^[\w-]+$`)

// encode is for values that came from JSON or hold only text, which always encode.
func encode[T any](value T) jsontext.Value {
	text, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err)
	}
	return text
}

func membersOf(value jsontext.Value) (members map[string]jsontext.Value, ok bool) {
	ok = value.Kind() == '{' && json.Unmarshal(value, &members) == nil
	return members, ok
}

func itemsOf(value jsontext.Value) (items []jsontext.Value, ok bool) {
	ok = value.Kind() == '[' && json.Unmarshal(value, &items) == nil
	return items, ok
}

func diffMaps(prefix string, before, after map[string]string) (differences []Difference) {
	for _, name := range keysOf(before, after) {
		if before[name] != after[name] {
			differences = append(differences, Difference{prefix + name, before[name], after[name]})
		}
	}
	return differences
}

func diffBodies(before, after []byte) []Difference {
	differences := diffJSON("body", before, after)
	if len(differences) == 0 && !bytes.Equal(before, after) {
		return []Difference{{"body", "(JSON)", "(the same JSON, in other order or spacing)"}}
	}
	return differences
}

// diffJSON names the deepest paths at which two values differ. A nil value is absent.
func diffJSON(path string, before, after jsontext.Value) (differences []Difference) {
	if bytes.Equal(before, after) {
		return nil
	}
	oldMembers, wasObject := membersOf(before)
	if newMembers, isObject := membersOf(after); wasObject && isObject {
		for _, name := range keysOf(oldMembers, newMembers) {
			differences = append(differences, diffJSON(memberPath(path, name), oldMembers[name], newMembers[name])...)
		}
		return differences
	}
	oldItems, wasList := itemsOf(before)
	if newItems, isList := itemsOf(after); wasList && isList {
		if len(oldItems) != len(newItems) {
			return diffLengths(path, oldItems, newItems)
		}
		for i := range oldItems {
			differences = append(differences, diffJSON(fmt.Sprintf("%s[%d]", path, i), oldItems[i], newItems[i])...)
		}
		return differences
	}
	if d := (Difference{path, compact(before), compact(after)}); d.Old != d.New {
		return []Difference{d}
	}
	return nil
}

// diffLengths sets a common ending aside, so that one insertion does not show as a change to all that follows.
func diffLengths(path string, before, after []jsontext.Value) (differences []Difference) {
	for len(before) > 0 && len(after) > 0 && bytes.Equal(before[len(before)-1], after[len(after)-1]) {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	length := max(len(before), len(after))
	before, after = append(before, make([]jsontext.Value, length-len(before))...), append(after, make([]jsontext.Value, length-len(after))...)
	for i := range length {
		differences = append(differences, diffJSON(fmt.Sprintf("%s[%d]", path, i), before[i], after[i])...)
	}
	return differences
}

func memberPath(path, name string) string {
	switch {
	case !plainMember.MatchString(name):
		return fmt.Sprintf("%s[%q]", path, name)
	case path == "":
		return name
	}
	return path + "." + name
}

func compact(value jsontext.Value) string {
	if packed := value.Clone(); packed.Compact() == nil {
		return string(packed)
	}
	return string(value)
}

// shortened cuts long values to the part where they start to differ. A refusal is worth reading whole.
func shortened(d Difference) Difference {
	if d.Field == "refusal" || d.Field == "problem" || len(d.Old) <= maxValue && len(d.New) <= maxValue {
		return d
	}
	before, after := []rune(d.Old), []rune(d.New)
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	cut := func(text []rune) string {
		if same > maxValue/2 {
			text = append([]rune("…"), text[same-maxValue/4:]...)
		}
		if len(text) > maxValue {
			return string(text[:maxValue]) + "…"
		}
		return string(text)
	}
	return Difference{d.Field, cut(before), cut(after)}
}
