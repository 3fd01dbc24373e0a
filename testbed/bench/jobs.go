package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

type action int

const (
	launch action = iota
	visit
	title
	click
	fill
	outline
	markdown
	screenshot
	quit
)

// placeholder stands for an address, or else for the number of the round.
const placeholder = "{}"

type job struct {
	name   string
	action action
	page   string
	rounds int
	// want must be in the command's output, or in what provenBy gives.
	want     string
	provenBy func(context.Context, *tool) (string, error)
	oursOnly bool
	// inFirefox also times abg in Firefox, against abg in Chrome.
	inFirefox bool
}

const (
	stdtypesOutline = "Outline of stdtypes.html"
	fewestRows      = 5_000
)

func jobs() []job {
	const lastWords = "singleton tuple"
	rows := func(count int) job {
		return job{
			name: fmt.Sprintf("Outline of %d,000 rows", count/1000), action: outline, page: fmt.Sprint(rowsPage, count), rounds: 3,
			want: fmt.Sprint("Customer ", count), oursOnly: count > fewestRows,
		}
	}
	return []job{
		{name: "Cold launch", action: launch, page: formPage, rounds: 3, want: "Order", provenBy: pageTitle},
		{name: "Title", action: title, page: formPage, rounds: 15, want: "Order", inFirefox: true},
		{name: "Click", action: click, page: formPage, rounds: 9, want: "clicked " + placeholder, provenBy: pageTitle, inFirefox: true},
		{name: "Fill", action: fill, page: formPage, rounds: 9, want: "typed Ada" + placeholder, provenBy: pageTitle, inFirefox: true},
		{name: "Outline of a small form", action: outline, page: formPage, rounds: 15, want: "Add to basket", inFirefox: true},
		{name: "Screenshot", action: screenshot, page: formPage, rounds: 9, want: "PNG", provenBy: takePicture},
		{name: stdtypesOutline, action: outline, page: stdtypesPage, rounds: 15, want: lastWords},
		{name: "Markdown of stdtypes.html", action: markdown, page: stdtypesPage, rounds: 5, want: lastWords},
		rows(fewestRows), rows(15_000), rows(50_000),
	}
}

// pageTitle is where the form writes what has happened to it.
func pageTitle(ctx context.Context, tool *tool) (string, error) {
	output, _, err := tool.do(ctx, title, "")
	return output, err
}

func takePicture(_ context.Context, tool *tool) (string, error) {
	path := filepath.Join(tool.dir, pictureFile)
	picture, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return string(picture), os.Remove(path)
}
