package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
)

const (
	pythonDocs   = "/usr/share/doc/python3/html"
	stdtypesPage = "/library/stdtypes.html"
	formPage     = "/form"
	rowsPage     = "/rows/"
)

const form = `<!doctype html><title>Order</title><h1>Order tea</h1><form>
<p><label>Name <input id="name" oninput="document.title = 'typed ' + value"></label>
<p><label>Email <input type="email"></label>
<p><label>Tea <select><option>Sencha<option>Assam</select></label>
<p><label><input type="checkbox"> Gift wrap</label>
<p><button id="add" type="button" onclick="document.title = 'clicked ' + ++clicks">Add to basket</button> <a href="/form">Start again</a>
</form><script>clicks = 0</script>`

func serveSite() (*httptest.Server, error) {
	if _, err := os.Stat(pythonDocs + stdtypesPage); err != nil {
		return nil, fmt.Errorf("install Debian's python3-doc: %w", err)
	}
	site := http.NewServeMux()
	site.Handle("/", http.FileServer(http.Dir(pythonDocs)))
	site.HandleFunc(formPage, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, form) })
	site.HandleFunc(rowsPage+"{count}", func(w http.ResponseWriter, r *http.Request) {
		count, _ := strconv.Atoi(r.PathValue("count"))
		fmt.Fprint(w, `<!doctype html><title>Orders</title><table><tr><th>Order<th>Customer<th>Total<th>Action`)
		for row := 1; row <= count; row++ {
			fmt.Fprintf(w, `<tr><td><a href="/orders/%d">#%[1]d</a><td>Customer %[1]d<td>%d.50<td><button>Refund</button>`, row, row%97)
		}
	})
	return httptest.NewServer(site), nil
}
