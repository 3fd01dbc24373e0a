package chrome

import (
	"context"

	"github.com/chromedp/cdproto/page"

	"abg/adapters"
)

// Answer implements adapters.Answerer.
func (t tab) Answer(ctx context.Context, ticket adapters.Ticket, accept bool, text string) (adapters.Effects, error) {
	params := page.HandleJavaScriptDialogParams{Accept: accept, PromptText: text}
	return t.Act(ctx, ticket, "cdp.answer", command(page.HandleJavaScriptDialog, params))
}
