package chrome

import (
	"context"

	"github.com/chromedp/cdproto/page"

	"abg/adapters"
)

// Dialog implements adapters.Dialogs.
func (t tab) Dialog(ctx context.Context) (dialog *adapters.Dialog, err error) {
	err = t.Ask(ctx, "dialog", nil, &dialog)
	return dialog, err
}

// Answer implements adapters.Dialogs.
func (t tab) Answer(ctx context.Context, ticket adapters.Ticket, accept bool, text string) (adapters.Effects, error) {
	params := page.HandleJavaScriptDialogParams{Accept: accept, PromptText: text}
	return t.Act(ctx, ticket, "cdp.answer", command(page.HandleJavaScriptDialog, params))
}
