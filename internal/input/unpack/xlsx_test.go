package unpack

import (
	"archive/zip"
	"bufio"
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

type page struct {
	name string
	rows [][]any
}

func numbers(n int) [][]any {
	rows := [][]any{{"n"}}
	for i := range n {
		rows = append(rows, []any{i + 1})
	}
	return rows
}

func draft(t testing.TB, pages ...page) *excelize.File {
	book := excelize.NewFile()
	check(t, book.SetSheetName("Sheet1", pages[0].name))
	for _, p := range pages {
		_, err := book.NewSheet(p.name)
		check(t, err)
		for i, row := range p.rows {
			first, _ := excelize.CoordinatesToCellName(1, i+1)
			check(t, book.SetSheetRow(p.name, first, &row))
		}
	}
	return book
}

func saved(t testing.TB, book *excelize.File) []byte {
	data, err := book.WriteToBuffer()
	check(t, err)
	return data.Bytes()
}

func workbook(t testing.TB, pages ...page) []byte { return saved(t, draft(t, pages...)) }

// withSheet gives a workbook whose one sheet has this XML.
func withSheet(t *testing.T, xml string) []byte {
	data := workbook(t, page{"A", nil})
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	check(t, err)
	var members []string
	for _, m := range archive.File {
		r, err := m.Open()
		check(t, err)
		content, err := io.ReadAll(r)
		check(t, err)
		if m.Name == "xl/worksheets/sheet1.xml" {
			content = []byte(xml)
		}
		members = append(members, m.Name, string(content))
	}
	return zipped(t, members...)
}

func TestCellsKeepAllThatTheyHold(t *testing.T) {
	const moment = 45730 + (10*3600+15*60+30.25)/86400
	custom := func(code string) excelize.Style { return excelize.Style{CustomNumFmt: &code} }
	for _, c := range []struct {
		value any
		style excelize.Style
		want  string
	}{
		{0.123456789, excelize.Style{NumFmt: 2}, "0.123456789"},
		{1741947330250001, excelize.Style{}, "1741947330250001"},
		{0.45, excelize.Style{NumFmt: 9}, "0.45"},
		{21.5, custom(`0.0 "days" \h;[Red]0`), "21.5"},
		{moment, excelize.Style{NumFmt: 22}, "2025-03-14 10:15:30.25"},
		{moment, excelize.Style{NumFmt: 14}, "2025-03-14 10:15:30.25"},
		{moment, custom("h:mm AM/PM"), "2025-03-14 10:15:30.25"},
		{45730, custom("[$-409]mmm\\-yy;@"), "2025-03-14"},
		{45730, custom("DD.MM.YYYY HH:MM"), "2025-03-14 00:00:00"},
		{45730.99999999999, excelize.Style{NumFmt: 22}, "2025-03-15 00:00:00"},
		{0.5 + 0.25/86400, custom("mm:ss.0"), "12:00:00.25"},
		{1.125, excelize.Style{NumFmt: 46}, "27:00:00"},
		{"45730", excelize.Style{NumFmt: 14}, "45730"},
		{"a \"b\",\r\nc", excelize.Style{}, `"a ""b"", c"`},
		{true, excelize.Style{NumFmt: 14}, "1"},
	} {
		book := draft(t, page{"A", [][]any{{7, 1}, {c.value, 2}, {8, 3}}})
		style, err := book.NewStyle(&c.style)
		check(t, err)
		check(t, book.SetCellStyle("A", "A2", "A2", style))
		read(t, saved(t, book), Options{}).gives(t, "7,1\n"+c.want+",2\n8,3\n")
	}
}

func TestDatesFrom1904(t *testing.T) {
	book := draft(t, page{"A", [][]any{{44268.5}}})
	check(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)}))
	style, err := book.NewStyle(&excelize.Style{NumFmt: 22})
	check(t, err)
	check(t, book.SetCellStyle("A", "A1", "A1", style))
	read(t, saved(t, book), Options{}).gives(t, "2025-03-14 12:00:00\n")
}

func TestTitlesMergesAndMargins(t *testing.T) {
	book := draft(t, page{"A", [][]any{
		{nil, "Bench 2"}, {}, {nil, "sensor", "Reading"}, {nil, nil, "T", "H"}, {nil, "inlet", 1, 2}, {nil, nil, 3}, {nil, "outlet", 5, 6},
	}})
	for _, cells := range []string{"B1:D1", "B3:B4", "C3:D3", "B5:B6", "D5:D6"} {
		first, last, _ := strings.Cut(cells, ":")
		check(t, book.MergeCell("A", first, last))
	}
	check(t, book.SetCellValue("A", "XFD7", "note"))
	read(t, saved(t, book), Options{}).gives(t, "Bench 2,,,,\n\nsensor,Reading,,,\nsensor,T,H,,\ninlet,1,2,,\ninlet,3,,,\noutlet,5,6,,note\n")
	read(t, workbook(t, page{"A", [][]any{{"time,a"}, {"0,1.5"}, {"1,2.5"}}}), Options{}).gives(t, shortTable)
}

func TestFormulasGiveTheirSavedValues(t *testing.T) {
	read(t, withSheet(t, `<worksheet><sheetData><row><c><f>0.1+0.2</f><v>0.30000000000000004</v></c><c t="e"><f>1/0</f><v>#DIV/0!</v></c><c t="str"><f>""</f><v/></c>`+
		`<c><f>A1</f><v/></c><c t="inlineStr"><is><t>x</t></is></c></row></sheetData></worksheet>`), Options{}).gives(t, "0.30000000000000004,#DIV/0!,,x\n", "formulas", "(1, the first in D1)")
}

func TestBadSheetsAreNotReadInPart(t *testing.T) {
	const start = `<worksheet><sheetData><row r="2"><c><v>1</v></c></row>`
	for _, rest := range []string{`<row><c><v>2`, `<row><c><v>2</c></row></sheetData></worksheet>`, `<row r="1"/></sheetData></worksheet>`} {
		read(t, withSheet(t, start+rest), Options{}).fails(t, "workbook is damaged")
	}
}

func TestChoosingASheet(t *testing.T) {
	one := read(t, workbook(t, page{"A", numbers(30)}), Options{}).text
	read(t, workbook(t, page{"About", [][]any{{"Bench"}}}, page{"Empty", nil}, page{"Run", numbers(30)}), Options{}).gives(t, one)
	read(t, workbook(t, page{"Set-up", numbers(3)}, page{"Run", numbers(30)}), Options{}).gives(t, one, `"Run" was read`, `"Set-up"`)
	read(t, workbook(t, page{"A", numbers(3)}, page{"B", numbers(4)}), Options{}).fails(t, `"A", "B"`)

	runs := workbook(t, page{"Run 1", numbers(40)}, page{"Run 2", numbers(30)}, page{"1", numbers(30)})
	read(t, runs, Options{}).fails(t, `"Run 1", "Run 2", "1"`, "--sheet", "sheet=")
	read(t, runs, Options{Sheet: "Run 3"}).fails(t, `no sheet "Run 3"`, `"Run 2"`)
	for _, sheet := range []string{"Run 2", "run 2", "2", "1"} {
		read(t, runs, Options{Sheet: sheet}).gives(t, one)
	}
}

func TestAWorkbookIsParsedOnceForTwoReadings(t *testing.T) {
	o := Options{Memo: new(Memo)}
	data, other := workbook(t, page{"A", numbers(30)}, page{"B", numbers(2)}), workbook(t, page{"A", numbers(3)})
	want := read(t, data, Options{})
	read(t, data, o).gives(t, want.text, `"B"`) // as a file, and then from the memo as a pipe
	if o.Memo.last.Load() != nil {
		t.Error("the second reading parsed it again")
	}
	_, err := io.ReadAll(o.Unpack(bufio.NewReader(bytes.NewReader(data)), nil, func(string) {}))
	check(t, err)
	read(t, other, o).gives(t, "n\n1\n2\n3\n")
}
