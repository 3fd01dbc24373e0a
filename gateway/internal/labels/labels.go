// Package labels draws refs on a screenshot. They are never drawn in the page, which so stays as it was.
package labels

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"slices"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"

	"abg/adapters"
)

const jpegQuality = 90

// Neighbours differ in colour, which shows whose tag is whose. White can be read on each.
var palette = []color.RGBA{{200, 0, 60, 255}, {0, 80, 200, 255}, {0, 115, 60, 255}, {130, 30, 180, 255}, {165, 75, 0, 255}}

// Draw takes the PNG that was captured with those options, and returns it in their format with the labels on it.
func Draw(captured []byte, options adapters.CaptureOptions, labels []adapters.Label) ([]byte, error) {
	source, err := png.Decode(bytes.NewReader(captured))
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(source.Bounds())
	draw.Draw(picture, picture.Bounds(), source, image.Point{}, draw.Src)
	zoom := max(1, int(math.Round(options.Scale)))
	boxes := make([]image.Rectangle, len(labels))
	for i, label := range labels {
		boxes[i] = inPixels(label.Box, options).Intersect(picture.Bounds())
		frame(picture, boxes[i], zoom, ink(i))
	}
	var taken []image.Rectangle
	for i, label := range labels {
		tag := tagOf(label.Ref, ink(i))
		taken = append(taken, place(tag.Bounds().Size().Mul(zoom), boxes[i], picture.Bounds(), taken))
		draw.NearestNeighbor.Scale(picture, taken[i], tag, tag.Bounds(), draw.Src, nil)
	}
	var file bytes.Buffer
	if options.Format == "jpeg" {
		err = jpeg.Encode(&file, picture, &jpeg.Options{Quality: jpegQuality})
	} else {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture)
	}
	return file.Bytes(), err
}

func ink(index int) image.Image { return image.NewUniform(palette[index%len(palette)]) }

func inPixels(box adapters.Box, options adapters.CaptureOptions) image.Rectangle {
	pixel := func(css float64) int { return int(math.Round(css * options.Scale)) }
	x, y := box.X-options.Region.X, box.Y-options.Region.Y
	return image.Rect(pixel(x), pixel(y), pixel(x+box.Width), pixel(y+box.Height))
}

func frame(picture draw.Image, box image.Rectangle, width int, ink image.Image) {
	for _, side := range []image.Rectangle{
		image.Rect(box.Min.X, box.Min.Y, box.Max.X, box.Min.Y+width), image.Rect(box.Min.X, box.Max.Y-width, box.Max.X, box.Max.Y),
		image.Rect(box.Min.X, box.Min.Y, box.Min.X+width, box.Max.Y), image.Rect(box.Max.X-width, box.Min.Y, box.Max.X, box.Max.Y),
	} {
		draw.Draw(picture, side, ink, image.Point{}, draw.Src)
	}
}

func tagOf(ref string, ink image.Image) image.Image {
	const height, baseline, margin = 13, 11, 1
	face := inconsolata.Bold8x16
	tag := image.NewRGBA(image.Rect(0, 0, len(ref)*face.Advance+2*margin, height))
	draw.Draw(tag, tag.Bounds(), ink, image.Point{}, draw.Src)
	(&font.Drawer{Dst: tag, Src: image.White, Face: face, Dot: fixed.P(margin, baseline)}).DrawString(ref)
	return tag
}

// place puts a tag beside its box, in the first spot that is inside the picture and free of other tags.
func place(size image.Point, box, picture image.Rectangle, taken []image.Rectangle) (spot image.Rectangle) {
	for _, corner := range []image.Point{
		{box.Max.X, box.Min.Y}, {box.Min.X, box.Min.Y - size.Y}, {box.Min.X, box.Max.Y}, {box.Min.X - size.X, box.Min.Y}, box.Min,
	} {
		spot = image.Rectangle{Min: corner, Max: corner.Add(size)}
		if spot.In(picture) && !slices.ContainsFunc(taken, spot.Overlaps) {
			return spot
		}
	}
	return spot.Sub(image.Pt(max(0, spot.Max.X-picture.Max.X), max(0, spot.Max.Y-picture.Max.Y)))
}
