// Package skills holds abg's skills in the Agent Skills format, and installs them.
package skills

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"strings"

	"abg/gateway/ops"
)

//go:embed */SKILL.md
var files embed.FS

const (
	fileName = "SKILL.md"
	// checksumKey is in the skill's own metadata, so that any version can tell an unedited copy of any other.
	checksumKey = "  abg-checksum: "
)

// Text returns a skill's SKILL.md, with this version and its checksum at the end of the front matter.
func Text(name string) (string, error) {
	source, err := files.ReadFile(name + "/" + fileName)
	if err != nil {
		return "", err
	}
	head, body, _ := strings.Cut(withLF(string(source)), "\n---\n")
	head, body = fmt.Sprintf("%s\nmetadata:\n  version: %q\n", head, ops.Version), "---\n"+body
	return head + checksumKey + checksum(head+body) + "\n" + body, nil
}

// unedited reports whether some version of abg wrote exactly this.
func unedited(text string) bool {
	head, rest, _ := strings.Cut(text, checksumKey)
	written, body, _ := strings.Cut(rest, "\n")
	return written == checksum(head+body)
}

func checksum(text string) string { return fmt.Sprintf(`"%.8x"`, sha256.Sum256([]byte(text))) }

// withLF undoes what Git does to a file on Windows, which is no edit.
func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
