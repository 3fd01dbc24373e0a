package cloud_test

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	. "abg/testbed/driver"
)

// allowedOnOtherSite is the extension as it is once the browser's prompt for that site has been answered.
func allowedOnOtherSite(t *testing.T) string {
	folder := filepath.Join(TempDir(t), "extension")
	Check(t, os.CopyFS(folder, os.DirFS(Root()+"/extensions/dist/chrome")))
	manifest := strings.Replace(ReadFile(t, folder, "manifest.json"), "{", `{"host_permissions": ["http://localhost/*"],`, 1)
	Check(t, os.WriteFile(filepath.Join(folder, "manifest.json"), []byte(manifest), 0o600))
	return folder
}

func (s shopper) picturesFollowTheRuleForText() {
	t, bank := s.t, NewOtherSite(s.t)
	tab := s.Visit(`<body style="margin: 0"><input value="for my sister" style="display: block; width: 200px; height: 30px">
		<iframe src="` + bank.Page(`<body style="background: #f00">Balance`) + `"></iframe><p>Receipt</p>`)
	ref := s.Share(tab)
	defer func() { s.run("revoke " + ref).OK() }()
	s.InPopup(tab, func(popup Page) {
		WaitFor(t, popup, ".frame-origin")
		popup.Click(".frame-origin")
		Eventually(t, "the frame is open", func() bool { return s.run("frames "+ref).OK().At("frames", 0, "accessible").Bool() })
	})
	look := func(masked string) (Picture, string) {
		shot, pdf := s.run("screenshot "+ref), s.run("pdf "+ref+" --out page.pdf")
		Equal(t, []JSON{shot.OK().At("masked"), pdf.OK().At("masked")}, "["+masked+","+masked+"]")
		return Decode(t, shot.Content[1].(*mcp.ImageContent).Data), TextOfPDF(t, pdf.Content[1].(*mcp.EmbeddedResource).Resource.Blob)
	}

	picture, printed := look(`["field"]`)
	Equal(t, len(picture.Colours(image.Rect(4, 4, 196, 26))), 1)
	Equal(t, picture.Colour(20, 170), "#ff0000")
	Contains(t, printed, "Receipt", "Balance")
	Lacks(t, printed, "sister")

	setPolicy(s.admin, "denied", bank.Origin)
	defer setPolicy(s.admin)
	picture, printed = look(`["field","frame"]`)
	Equal(t, picture.Colour(20, 170), "#888888")
	Lacks(t, printed, "Balance")
}
