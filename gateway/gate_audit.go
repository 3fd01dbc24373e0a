package gateway

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"abg/adapters/fault"
	"abg/gateway/audit"
	"abg/gateway/internal/redact"
	"abg/gateway/ops"
)

const (
	maxAgentRunes    = 64
	maxSelectorRunes = 1000
)

// noteParams copies to the audit row what the declaration lets it keep.
func (in *invocation) noteParams() {
	in.row.Selector = clip(redact.Selector(cmp.Or(in.Params.String("selector"), in.Params.String("ref"))), maxSelectorRunes)
	if in.Params.Has("frame") {
		in.row.Note("frame", in.Params["frame"])
	}
	if in.Caller.Plugin != "" {
		in.row.Note("via", in.Caller.Plugin)
	}
	// Until the tab is found, the row says what was asked for.
	if id, err := strconv.Atoi(in.Params.String("tab")); err == nil {
		in.row.TabID = id
	} else {
		in.row.Ref = clip(in.Params.String("tab"), maxAgentRunes)
	}
	for _, param := range in.op.Params {
		if !in.Params.Has(param.Name) {
			continue
		}
		switch param.Keep {
		case ops.KeepValue:
			in.row.Note(param.Name, in.Params[param.Name])
		case ops.KeepSize:
			size := int64(len(in.Params.String(param.Name)))
			for _, file := range in.Params.Files(param.Name) {
				size += file.Size
			}
			in.row.Note(param.Name+"Bytes", size)
		case ops.KeepAddress:
			if address, err := url.Parse(in.Params.String(param.Name)); err == nil {
				in.row.Note(param.Name, redact.Address(address.Scheme+"://"+address.Host+address.EscapedPath()))
			}
		case ops.KeepPattern:
			pattern, _, _ := strings.Cut(redact.Address(in.Params.String(param.Name)), "=")
			in.row.Note(param.Name, pattern)
		case ops.KeepSelector:
			in.row.Note(param.Name, clip(redact.Selector(in.Params.String(param.Name)), maxSelectorRunes))
		case ops.KeepNothing:
		}
	}
}

// record logs how the call ended, and returns the error that the caller gets.
func (g *Gateway) record(in *invocation, result Result, err error) error {
	if in.op != nil && in.op.Unlogged {
		return err
	}
	in.row.Outcome, in.row.ResultBytes = audit.OK, len(result.JSON)+len(result.File)
	if err != nil {
		failure := fault.From(err)
		in.row.Outcome, in.row.Reason = string(failure.Code), failure.Reason
	}
	_, logErr := in.Audit.Append(in.row)
	if logErr == nil {
		return err
	}
	g.config.Log.Error("an operation was not logged", "action", in.row.Action, "error", logErr)
	// What has been done is reported as done. What was only read is withheld, since nothing may be read unlogged,
	// and a failure tells of the page too.
	if in.op == nil || in.row.Completes != 0 || in.op.Local || in.op.Withdraws {
		return err
	}
	return logErr
}

func clip(text string, most int) string {
	head, _ := splitRunes(text, most)
	return head
}
