package command

import (
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"abg/adapters/fault"
	"abg/gateway/ops"
)

// readLongText fills a parameter from its file flag or from --stdin, if either is given.
func readLongText(param ops.Param, flags *pflag.FlagSet, stdin Input, params ops.Params) (err error) {
	fromStdin, _ := flags.GetBool("stdin")
	fromFile := flags.Changed(param.FileFlag)
	switch {
	case !fromStdin && !fromFile:
		return nil
	case fromStdin && fromFile || params.Has(param.Name):
		return usageError("Give only one of %s, --%s and --stdin.", param.Usage(), param.FileFlag)
	case fromStdin:
		params[param.Name], err = readText(stdin, "Standard input", param.Limit())
		return err
	}
	path, _ := flags.GetString(param.FileFlag)
	file, err := os.Open(path)
	if err != nil {
		return usageError("--%s cannot be read: %v.", param.FileFlag, err).WithHint("Check the path. A relative one starts from the current folder.")
	}
	defer file.Close()
	params[param.Name], err = readText(file, path, param.Limit())
	return err
}

// readText reads text as editors save it: with or without a byte order mark, and with either line ending.
func readText(source io.Reader, name string, limit int) (string, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	switch {
	case err != nil:
		return "", usageError("%s cannot be read: %v.", name, err)
	case len(data) > limit:
		return "", fault.New(fault.TooLarge, "%s is over the limit of %d KiB.", name, limit>>10)
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return "", usageError("%s is not UTF-8 text.", name).WithHint("Save it as UTF-8.")
	case text == "":
		// More often a step before this one failed than someone means to erase a field.
		return "", usageError("%s is empty.", name).WithHint("To empty a field, give --value ''.")
	}
	return text, nil
}
