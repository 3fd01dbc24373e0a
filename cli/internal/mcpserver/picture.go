package mcpserver

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	_ "image/png" // Screenshots are PNG or JPEG.
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/image/draw"
)

// Models refuse larger pictures.
const (
	maxEdge         = 2000
	maxPictureBytes = 3 << 20
)

// picture gives a saved screenshot as an image, and says so if its pixels are no longer the file's.
func picture(path string) []mcp.Content {
	content, err := fitted(path)
	if err != nil {
		return []mcp.Content{&mcp.TextContent{Text: fmt.Sprintf("The screenshot was saved, but cannot be shown: %v.", err)}}
	}
	return content
}

func fitted(path string) ([]mcp.Content, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	longest := max(size.Width, size.Height)
	if longest <= maxEdge && len(data) <= maxPictureBytes {
		return []mcp.Content{&mcp.ImageContent{Data: data, MIMEType: "image/" + format}}, nil
	}
	whole, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	edge := min(longest, maxEdge)
	small := image.NewRGBA(image.Rect(0, 0, max(1, size.Width*edge/longest), max(1, size.Height*edge/longest)))
	draw.BiLinear.Scale(small, small.Bounds(), whole, whole.Bounds(), draw.Src, nil)
	var encoded bytes.Buffer
	if err := jpeg.Encode(&encoded, small, &jpeg.Options{Quality: 85}); err != nil {
		return nil, err
	}
	content := []mcp.Content{&mcp.ImageContent{Data: encoded.Bytes(), MIMEType: "image/jpeg"}}
	if edge < longest {
		content = append(content, &mcp.TextContent{Text: fmt.Sprintf(
			"The image is the file scaled down to %d×%d. Multiply its coordinates by %.3f, or take a region for more detail.",
			small.Rect.Dx(), small.Rect.Dy(), float64(longest)/maxEdge)})
	}
	return content, nil
}
