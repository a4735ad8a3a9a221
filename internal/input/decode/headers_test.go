package decode

import (
	"fmt"
	"strings"
	"testing"
	"time"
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

func TestWhatIsNoHeaderNamesNothing(t *testing.T) {
	for channels, input := range map[string]string{
		"1|2":       render("-- Polling slave 1... Ctrl-C to stop)\n[1]: \t«a»\n[2]: \t«b»", 300, time.Second),
		"col2|col3": "00/00/2000 10:14:59,1.5,2.5\n" + render("«02/01/2006 15:04:05»,«a»,«b»", 300, time.Second),
	} {
		if r := decodeFile(t, input, Options{}); r.names() != channels {
			t.Error(r.summary())
		}
	}
}

func TestTwoLinesOfNamesAreJoinedByTheirColumns(t *testing.T) {
	const format = "%8s %8s %6s %6s %6s %6s %6s"
	head := fmt.Sprintf(format+"\n"+format+"\n", "", "", "Hi", "Low", "Out", "Wind", "Wind", "Date", "Time", "Temp", "Temp", "Hum", "Speed", "Run")
	r := decodeFile(t, head+lineUp(render("«02/01/06 15:04:05» «a» «b» «a» «b» «a»", 300, time.Second), format), Options{})
	checkSignals(t, r, "Hi Temp", "Low Temp", 300, 1)
}

func TestWhatIsNoLabelNamesNothing(t *testing.T) {
	for channels, row := range map[string]string{
		"col2|col4": "«iso» «a» NA «b»",
		"col2|col3": `«iso»,b'«a»,«b»\r\n'`,
		"col1|col2": "(«2006, 1, 2, 15, 4, 5», 4, 73),«a»,«b»",
	} {
		if r := decodeFile(t, render(row, 300, time.Second), Options{}); r.names() != channels || r.Rows[1].Time-r.Rows[0].Time != 1 {
			t.Error(r.summary())
		}
	}
}

func TestAHeaderIsFoundAmongLinesThatCouldPassForOne(t *testing.T) {
	var settings strings.Builder
	for i := range 12 {
		fmt.Fprintf(&settings, "save%d\tWhether to save\tbool\tyes\ncolor\tIts colour\tint\t%d\n", i, i)
	}
	for name, c := range map[string]struct{ input, a, b string }{
		"rows before the clock was set": {"time,a,b\n" + render("«n»s after startup,«a»,", 12, time.Second) + render("«iso»,«a»,«b»", 300, time.Second), "a", "b"},
		"a long table of settings":      {settings.String() + "time (s)\ta\tb\n" + render("«s»\t«a»\t«b»", 300, time.Second), "a", "b"},
		"two tiers that both repeat":    {"place,met1,met2,met1,met2\nsensor,sun,sun,air,air\n" + render("«iso»,«b»,«a»,«a»,«b»", 300, time.Second), "met1 air", "met2 air"},
	} {
		t.Run(name, func(t *testing.T) { checkSignals(t, decodeFile(t, c.input, Options{}), c.a, c.b, 300, 1) })
	}
}

func TestAHeaderMayNameTheFieldsOfATuple(t *testing.T) {
	checkSignals(t, decodeFile(t, "year,month,day,hour,min,sec,wd,yd,a,b\n"+render("(«2006, 1, 2, 15, 4, 5», 4, 73),«a»,«b»", 300, time.Second), Options{}), "a", "b", 300, 1)
}

func TestRangesAndRowsWithNoReadingAreNoNames(t *testing.T) {
	const date = "«Mon Jan _2 15:04:05 UTC 2006»\n"
	for name, c := range map[string]struct{ head, row, a, b string }{
		"input ranges":         {"Range,±10V,±5V\nUnit,V,V\n#End,(1)HA-V01,(1)HA-V02\n", "«iso»,«a»,«b»", "(1)HA-V01", "(1)HA-V02"},
		"a fan that is absent": {"", date + "a | «a» degrees C | ok\nFan7 | no reading | ns\nb | «b» RPM | ok", "a", "b"},
		"a unit in brackets":   {"", "«15:04:05» a [pct] «a» b [raw] «b»", "a", "b"},
	} {
		t.Run(name, func(t *testing.T) {
			r := decodeFile(t, c.head+render(c.row, 300, time.Second), Options{})
			if checkSignals(t, r, c.a, c.b, 300, 1); len(r.channels) != 2 {
				t.Error(r.summary())
			}
		})
	}
}

func TestATableMayBeDrawnWithBoxes(t *testing.T) {
	rows := render("│ «2006-01-02 15:04:05» │ «a» │ «b» │", 300, time.Second) + "└──────┴───┴───┘\n"
	for _, head := range []string{"┌─time─┬─a─┬─b─┐\n", "┏━━━━━━┳━━━┳━━━┓\n┃ time ┃ a ┃ b ┃\n┡━━━━━━╇━━━╇━━━┩\n"} {
		checkSignals(t, decodeFile(t, head+rows, Options{}), "a", "b", 300, 1)
	}
}
