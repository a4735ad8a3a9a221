package decode

import (
	"strings"
	"testing"
)

func TestAHeaderAtEachResetLosesNoRows(t *testing.T) {
	rows := strings.SplitAfter(everySecond("«a»,«b»"), "\n")
	reading{"a,b\n" + strings.Join(rows[:9], "a,b\n") + strings.Join(rows[9:], ""), "a|b", ""}.check(t, 0)
}

func TestSpacesPartAHeaderWhoseNamesHaveCommas(t *testing.T) {
	reading{"% Time (s)     a, x     b, y\n" + everySecond("«s»    «a»    «b»"), "a, x|b, y", ""}.check(t, 1)
}

func TestAHeaderInACommentMayChange(t *testing.T) {
	rows := strings.SplitAfter(everySecond("«s»,«a»,«b»"), "\n")
	swapped := strings.SplitAfter(everySecond("«s»,«b»,«a»"), "\n")
	input := "# time (s),a,b\n" + strings.Join(rows[:280], "") + "# a is steady\n# time (s),b,a\n" + strings.Join(swapped[280:], "")
	checkSignals(t, decodeFile(t, input, Options{}), "a", "b", readingRows, 1)
}

func TestAWordAmongNamesAndValuesIsNoHeader(t *testing.T) {
	r := decodeFile(t, everySecond("V\t«a»\nSER#\tHQ21AB\nI\t«b»"), Options{})
	checkSignals(t, r, "V", "I", readingRows, 0)
}
