package auth

import "strings"

// CutHosts leaves the first of a comma-separated list of hosts in a URL, and returns the others.
// url.Parse rejects such a list.
func CutHosts(rawURL string) (first string, others []string) {
	start := max(strings.Index(rawURL, "//")+len("//"), strings.Index(rawURL, "@")+1)
	if start >= len(rawURL) {
		return rawURL, nil
	}
	end := start + strings.IndexAny(rawURL[start:]+"/", "/?")
	hosts := strings.Split(rawURL[start:end], ",")
	return rawURL[:start] + hosts[0] + rawURL[end:], hosts[1:]
}
