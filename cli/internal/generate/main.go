// Command generate writes what follows from the Go declarations: the extension's types and tables, or with the
// argument "reference" the command reference. It runs in the repository's root.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"abg/gateway/ops"
)

func main() {
	if len(os.Args) > 1 && os.Args[1] == "reference" {
		fmt.Print(reference())
		return
	}
	const dir = "extensions/src/generated"
	err := errors.Join(
		os.MkdirAll(dir, 0o755),
		update(filepath.Join(dir, "protocol.ts"), typeScript()),
		update(filepath.Join(dir, "version.json"), fmt.Sprintf("{ \"version\": %q }\n", ops.Version)),
	)
	if err != nil {
		log.Fatal(err)
	}
}

// update leaves a file that is already right alone, so that nothing is rebuilt for it.
func update(path, content string) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, []byte(content)) {
		return nil
	}
	return os.WriteFile(path, []byte(content), 0o644)
}
