// Package har writes requests in the HTTP Archive format, version 1.2.
package har

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"

	"abg/adapters"
)

type object = map[string]any

// unknown is HAR's value for a size or a phase that is not known.
const unknown = -1

// Encode makes a file of network events.
func Encode(events []adapters.Event, version string) ([]byte, error) {
	entries := make([]object, len(events))
	for i, event := range events {
		entries[i] = entry(event.Time, *event.Request)
	}
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(object{"log": object{
		"version": "1.2", "creator": object{"name": "Agent Browser Gateway", "version": version}, "entries": entries,
		"comment": "Cookies, request headers and bodies are left out, and credentials in addresses are redacted.",
	}})
	return file.Bytes(), err
}

func entry(started string, e adapters.Exchange) object {
	timing := *cmp.Or(e.Timing, &adapters.Timing{Blocked: unknown, DNS: unknown, Connect: unknown, SSL: unknown, Wait: e.DurationMs})
	total := 0.0
	for _, phase := range []float64{timing.Blocked, timing.DNS, timing.Connect, timing.Send, timing.Wait, timing.Receive} {
		total += max(0, phase)
	}
	headers, query := map[string][]string{}, url.Values{}
	for name, value := range e.Headers {
		headers[name] = []string{value}
	}
	if address, err := url.Parse(e.URL); err == nil {
		query = address.Query()
	}
	none := []object{}
	return object{
		"startedDateTime": started, "time": total, "timings": timing, "cache": object{}, "_resourceType": e.Type,
		"request": object{
			"method": e.Method, "url": e.URL, "httpVersion": e.Protocol, "queryString": pairs(query),
			"cookies": none, "headers": none, "headersSize": unknown, "bodySize": unknown,
		},
		"response": object{
			"status": e.Status, "statusText": e.StatusText, "httpVersion": e.Protocol, "headers": pairs(headers),
			"cookies": none, "content": object{"size": e.Bytes, "mimeType": cmp.Or(e.MIME, "x-unknown")}, "redirectURL": e.Headers["location"],
			"headersSize": unknown, "bodySize": unknown, "_transferSize": e.Bytes, "_error": e.Error,
		},
	}
}

func pairs(values map[string][]string) []object {
	list := []object{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, value := range values[name] {
			list = append(list, object{"name": name, "value": value})
		}
	}
	return list
}
