package markup

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	typographicQuotes = "“”„‟″＂‘’‚‛′＇«»"
	spaces            = " \t\r\n"
)

// Comments, scripts and styles are matched to be passed over: they are not made of tags.
var tagStart = regexp.MustCompile(`(?is)<!--.*?(?:-->|$)|<script\b.*?(?:</script|$)|<style\b.*?(?:</style|$)|<[a-z][a-z0-9:-]*\s`)

func checkTags(text string, report report) {
	for at := 0; ; {
		match := tagStart.FindStringIndex(text[at:])
		if match == nil {
			return
		}
		if at += match[1]; strings.Contains(spaces, text[at-1:at]) {
			at = checkAttributes(text, at, '<', '>', report)
		}
	}
}

// checkAttributes reports the first mistake in a tag, after which nothing of it can be read. It returns where it stopped.
func checkAttributes(text string, at int, open, end byte, report report) int {
	for at < len(text) && text[at] != open && text[at] != end {
		if at++; text[at-1] != '=' {
			continue
		}
		at = len(text) - len(strings.TrimLeft(text[at:], spaces))
		length, mistake, message := checkValue(text[at:], string(open), string(end))
		if message != "" {
			report(at+mistake, message)
			return at + mistake
		}
		at += length
	}
	return at
}

// checkValue reads the value that the text starts with. It returns its length, or where it goes wrong and how.
func checkValue(text, open, end string) (length, mistake int, message string) {
	const typographic = "A typographic quote stands where an attribute needs a straight one."
	first, _ := utf8.DecodeRuneInString(text)
	if strings.ContainsRune(typographicQuotes, first) {
		return 0, 0, typographic
	}
	if first != '"' && first != '\'' {
		length = indexOrEnd(text, spaces+end)
		if quote := strings.IndexAny(text[:length], `"'`+typographicQuotes); quote >= 0 {
			return 0, quote, "An attribute's value has a closing quote but no opening one."
		}
		return length, 0, ""
	}
	closing := 1 + indexOrEnd(text[1:], string(first))
	value, rest := text[1:closing], text[min(closing+1, len(text)):]
	closed := closing < len(text)
	// A quote that is left open pairs up with the opening quote of a later value.
	ranOn := strings.HasSuffix(value, "=") && strings.ContainsAny(value, spaces+open)
	if closed && !ranOn && (rest == "" || strings.Contains(spaces+"/"+end, rest[:1])) {
		return closing + 1, 0, ""
	}
	if closed && !ranOn && !strings.Contains(value, end) {
		return 0, closing, "An attribute's value has a quote inside it, or no space after it."
	}
	if quote := strings.IndexAny(value[:indexOrEnd(value, end)], typographicQuotes); quote >= 0 {
		return 0, 1 + quote, typographic
	}
	return 0, 0, "An attribute's quote is never closed."
}

func indexOrEnd(text, characters string) int {
	if i := strings.IndexAny(text, characters); i >= 0 {
		return i
	}
	return len(text)
}
