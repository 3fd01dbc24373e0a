package phone

import (
	"crypto/sha256"
	"encoding/base64"
	"path/filepath"
	"strings"
	"testing"

	. "abg/testbed/driver"
)

const attached = "Promise.all([...file.files].map(async each => [each.name, each.type, await each.text()]))"

func uploading(t *testing.T, o owner) {
	// With 15 bytes to a line, the base64 of any stretch that starts on a line is that of the lines.
	const line = "for your eyes.\n"
	content := strings.Repeat(line, 20_000)
	path := WriteFile(t, "letter.txt", content)
	o.background.Eval("heard.length = 0")
	upload := o.Abg.Start("upload", o.ref, "--selector", "#file", "--file", path)
	Contains(t, o.Answer("#allow"), "letter.txt")
	upload.Result().OK()
	files := o.tab.Eval(attached)
	Equal(t, []any{len(files.List()), files.At(0, 0), files.At(0, 1), files.At(0, 2).String() == content}, `[1,"letter.txt","text/plain",true]`)

	heard := o.background.Eval("heard.map(text => JSON.parse(text))")
	Lacks(t, heard, filepath.Base(filepath.Dir(path)), "your eyes", base64.StdEncoding.EncodeToString([]byte(line)))
	var sealedBytes int
	for _, message := range heard.List() {
		if part := message.At("request", "params"); message.At("request", "method").String() == "stage" {
			ciphertext, err := base64.StdEncoding.DecodeString(part.At("ciphertext").String())
			Check(t, err)
			Lacks(t, string(ciphertext), "your eyes")
			const nonceAndTag = 12 + 16
			digest := sha256.Sum256([]byte(content[sealedBytes:][:len(ciphertext)-nonceAndTag]))
			Equal(t, part, map[string]any{"check": part.At("check").String(), "file": 0, "offset": sealedBytes, "digest": digest[:], "ciphertext": ciphertext})
			sealedBytes += len(ciphertext) - nonceAndTag
		}
	}
	Equal(t, sealedBytes, len(content))
}

func refusingDamagedUploads(t *testing.T, o owner) {
	o.tab.Eval(`file.value = ""; changes = 0; file.onchange = () => changes++`)
	path := WriteFile(t, "note.txt", "A note")
	const wrongDigest = `part.digest = btoa("x".repeat(32))`
	for _, try := range []struct{ damage, reason string }{
		{wrongDigest, "wrong_digest"},
		{`part.ciphertext = btoa("x".repeat(34))`, "undecryptable"},
		{"part.offset = 6", "undecryptable"},
		{wrongDigest, "wrong_digest"},
		{wrongDigest, "wrong_digest"},
		{"", "rate_limited"},
	} {
		o.background.Eval("void (damage = part => {" + try.damage + "})")
		Equal(t, o.Abg.Fails("file_attach_failed", "upload", o.ref, "--selector", "#file", "--file", path).At("reason"), try.reason)
		row := o.Abg.OK("audit").Where("action", "upload").At(-1)
		Equal(t, []any{row.At("outcome"), row.At("reason")}, []string{"file_attach_failed", try.reason})
	}
	Equal(t, o.tab.Eval("[file.files.length, changes]"), "[0,0]")
}
