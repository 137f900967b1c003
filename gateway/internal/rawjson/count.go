package rawjson

import "strings"

// CountValues is at least the number of values that Parse would find, and at most twice that for valid JSON.
// It allocates nothing, so it can say what parsing would cost.
func CountValues(text string) int {
	values := 1
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case ',', '[', '{':
			values++
		case '"':
			i = closingQuote(text, i)
		}
	}
	return values
}

// closingQuote finds the end of the string that opens at an offset, or else the end of the text.
func closingQuote(text string, at int) int {
	for {
		distance := strings.IndexByte(text[at+1:], '"')
		if distance < 0 {
			return len(text)
		}
		at += 1 + distance
		backslashes := 0
		for text[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at
		}
	}
}
