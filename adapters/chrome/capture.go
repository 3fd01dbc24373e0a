package chrome

import (
	"context"

	"github.com/chromedp/cdproto/page"

	"abg/adapters"
)

func (t tab) Capture(ctx context.Context, options adapters.CaptureOptions) ([]byte, error) {
	view, region := options.Viewport, options.Region
	params := page.CaptureScreenshotParams{Format: page.CaptureScreenshotFormat(options.Format), OptimizeForSpeed: new(true)}
	// A clip makes Chrome lay the page out again, so it is left off where the plain capture is already right.
	if region != (adapters.Box{Width: view.Width, Height: view.Height}) || options.Scale != view.PixelRatio {
		// The clip is in device-independent pixels of the document.
		params.Clip = &page.Viewport{
			X: (view.X + region.X) * view.Zoom, Y: (view.Y + region.Y) * view.Zoom,
			Width: region.Width * view.Zoom, Height: region.Height * view.Zoom,
			Scale: options.Scale / view.PixelRatio,
		}
		params.CaptureBeyondViewport = new(region.X < 0 || region.Y < 0 ||
			region.X+region.Width > view.Width || region.Y+region.Height > view.Height)
	}
	var result protocolJSON[page.CaptureScreenshotResult]
	err := t.Ask(ctx, "cdp.capture", command(page.CaptureScreenshot, params), &result)
	return result.Value.Data, err
}

// Print implements adapters.Printer.
func (t tab) Print(ctx context.Context) ([]byte, error) {
	var result protocolJSON[page.PrintToPDFResult]
	err := t.Ask(ctx, "cdp.capture", command(page.PrintToPDF, page.PrintToPDFParams{PrintBackground: new(true)}), &result)
	return result.Value.Data, err
}
