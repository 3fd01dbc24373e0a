package gateway

import (
	"context"
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"abg/adapters"
)

func table(ctx context.Context, in *invocation) (any, error) {
	found, err := adapters.ReadTable.On(ctx, in.tab, in.target())
	if err != nil {
		return nil, err
	}
	format, offset, maxChars := in.Params.String("format"), in.Params.Int("offset"), in.Params.Int("maxChars")
	rows := found.Rows[min(offset, len(found.Rows)):]
	head, line := tableFormat(format, found)
	result := map[string]any{"rowCount": len(found.Rows)}
	var text strings.Builder
	text.WriteString(head)
	chars := utf8.RuneCountInString(head)
	for i, row := range rows {
		written := line(row)
		if chars += utf8.RuneCountInString(written); maxChars > 0 && chars > maxChars && i > 0 {
			rows, result["truncated"], result["nextOffset"] = rows[:i], true, offset+i
			break
		}
		text.WriteString(written)
	}
	if format == "json" {
		result["headers"], result["rows"] = found.Headers, rows
	} else {
		result[format] = text.String()
	}
	if found.HiddenOmitted > 0 {
		result["hiddenOmitted"] = found.HiddenOmitted
	}
	return result, nil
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
	encoded, _ := encode(cells, nil) // A row is no larger than the message that brought it.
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
	// Where the list separator is a semicolon, a spreadsheet starts a cell after one too.
	formulaStart = regexp.MustCompile(`(^|[;\t])([\s\p{Z}\p{Cf}"]*[-=+@＝＋－＠])`)
	signedNumber = regexp.MustCompile(`^[-+]\d[\d,]*(\.\d+)?%?$`)
)

func csvRow(cells []string) string {
	safe := slices.Clone(cells)
	for i, cell := range cells {
		if !signedNumber.MatchString(cell) {
			safe[i] = formulaStart.ReplaceAllString(cell, "$1'$2")
		}
	}
	var row strings.Builder
	_ = csv.NewWriter(&row).WriteAll([][]string{safe}) // A Builder does not fail.
	return row.String()
}
