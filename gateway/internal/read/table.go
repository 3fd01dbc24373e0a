package read

import (
	"context"
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"abg/adapters"
	"abg/gateway/internal/call"
	"abg/gateway/internal/paging"
)

func table(ctx context.Context, in *call.Invocation) (any, error) {
	found, err := adapters.ReadTable.On(ctx, in.Tab, adapters.TableArgs{Target: in.Target(), Scrolling: scrolling(in)})
	if err != nil {
		return nil, err
	}
	format := in.Params.String("format")
	result := &paging.Capture{Fields: map[string]any{"rowCount": len(found.Rows)}, OfDocument: true}
	result.Cut = func(page map[string]any, offset, maxChars int) int {
		return cutTable(page, found, format, offset, maxChars)
	}
	for _, row := range found.Rows {
		for _, cell := range row {
			result.Bytes += len(cell) + paging.SliceBytes
		}
	}
	if len(found.Unread) > 0 {
		result.Fields["unread"] = found.Unread
	}
	if found.HiddenOmitted > 0 {
		result.Fields["hiddenOmitted"] = found.HiddenOmitted
	}
	return result, nil
}

func cutTable(page map[string]any, found adapters.Table, format string, offset, maxChars int) (next int) {
	rows := found.Rows[min(offset, len(found.Rows)):]
	head, line := tableFormat(format, found)
	var text strings.Builder
	text.WriteString(head)
	chars := utf8.RuneCountInString(head)
	for i, row := range rows {
		written := line(row)
		if chars += utf8.RuneCountInString(written); maxChars > 0 && chars > maxChars && i > 0 {
			rows, next = rows[:i], offset+i
			break
		}
		text.WriteString(written)
	}
	if format == "json" {
		page["headers"], page["rows"] = found.Headers, rows
	} else {
		page[format] = text.String()
	}
	return next
}

// tableFormat returns what stands before the rows, and how a row is written.
func tableFormat(format string, found adapters.Table) (head string, line func([]string) string) {
	switch {
	case format == "json":
		return jsonRow(found.Headers), jsonRow
	case format == "csv" && len(found.Headers) > 0:
		return csvRow(found.Headers), csvRow
	case format == "csv":
		return "", csvRow
	}
	// Markdown has no table without a header.
	headers := found.Headers
	if len(headers) == 0 && len(found.Rows) > 0 {
		headers = make([]string, len(found.Rows[0]))
	}
	return markdownRow(headers) + markdownRow(slices.Repeat([]string{"---"}, len(headers))), markdownRow
}

func jsonRow(cells []string) string {
	encoded, _ := call.Encode(cells, nil) // A row is no larger than the message that brought it.
	return string(encoded.JSON) + ","
}

var markdownCell = strings.NewReplacer(`\`, `\\`, "|", `\|`, "](", `\](`, "\n", "<br>")

func markdownRow(cells []string) string {
	row := "|"
	for _, cell := range cells {
		row += " " + markdownCell.Replace(cell) + " |"
	}
	return row + "\n"
}

var (
	// Where the list separator is a semicolon, a spreadsheet starts a cell after one too, and a row after any line break.
	// A first line of sep=X would choose another separator.
	formulaStart = regexp.MustCompile(`(^|[;\t\r\n])([ \f\p{Z}\p{Cf}"]*(?:[-=+@＝＋－＠]|(?i:sep=)))`)
	// There a whole line is one cell, and -1,5+SUM(A1) begins with a decimal number.
	decimalsAndCall = regexp.MustCompile(`^\d.*[(|]`)
	signedNumber    = regexp.MustCompile(`^[-+]\d[\d,]*(\.\d+)?%?$`)
)

func csvRow(cells []string) string {
	if slices.Equal(cells, []string{""}) {
		return `""` + "\n" // Readers skip an empty line.
	}
	safe := slices.Clone(cells)
	for i, cell := range cells {
		if !signedNumber.MatchString(cell) || i == 0 && decimalsAndCall.MatchString(strings.Join(cells[1:], ",")) {
			safe[i] = formulaStart.ReplaceAllString(cell, "$1'$2")
		}
	}
	var row strings.Builder
	_ = csv.NewWriter(&row).WriteAll([][]string{safe}) // A Builder does not fail.
	return row.String()
}
