package web

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
	"testing"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// forOlderBrowsers is the files that students and teachers load. The office's need a browser from 2022.
func forOlderBrowsers(glob string) map[string]string {
	found := map[string]string{}
	for _, name := range must(fs.Glob(files, glob)) {
		if !strings.HasPrefix(path.Base(name), "office") {
			found[name] = string(must(files.ReadFile(name)))
		}
	}
	return found
}

// needsLowering reports whether esbuild would have to rewrite a script for the target.
func needsLowering(script string, target esbuild.Target) bool {
	asWritten := esbuild.Transform(script, esbuild.TransformOptions{Target: esbuild.ESNext})
	lowered := esbuild.Transform(script, esbuild.TransformOptions{Target: target})
	return len(asWritten.Errors)+len(lowered.Errors) > 0 || string(asWritten.Code) != string(lowered.Code)
}

// tooNew is what Chrome 69 or iOS 13 lacks, other than syntax that esbuild would rewrite.
var tooNew = map[string]*regexp.Regexp{
	"static/*.js": regexp.MustCompile(`\b\d+_\d{3}\b|\(\?<[=!]|\.(replaceChildren|replaceAll|matchAll|at|findLast(Index)?|toSorted|toReversed|toSpliced|fromEntries|hasOwn|groupBy|` +
		`allSettled|withResolvers|showModal|requestSubmit|checkVisibility|randomUUID)\(|\.(submitter|inert|aria[A-Z]\w+)\b|` +
		`\b(structuredClone|globalThis|queueMicrotask|BroadcastChannel|ResizeObserver|requestIdleCallback|AbortSignal|ListFormat|RelativeTimeFormat)\b|:(is|where|has)\(`),
	"static/*.css": regexp.MustCompile(`[{;]\s*(inset|aspect-ratio|translate|rotate|scale|[a-z-]*(inline|block)(-start|-end|-size)?):|[ (](clamp|min|max|color-mix|oklch)\(|` +
		`:(is|where|has)\(|:not\([^)]*[ ,]|\d[dsl]v[hw]\b|overflow-wrap: anywhere|@(layer|container)|&|\(width [<>]`),
	// A fieldset cannot be a flex box or a grid there.
	"templates/*.html": regexp.MustCompile(`<fieldset class=|<dialog|method="dialog"|\s(popover|inert)\b`),
}

func TestPagesKeepToWhatChrome69AndIOS13Have(t *testing.T) {
	if !needsLowering("a?.b", esbuild.ES2019) {
		t.Fatal("newer syntax goes unnoticed")
	}
	for name, script := range forOlderBrowsers("static/*.js") {
		target := esbuild.ES2019
		if path.Base(name) == "older.js" {
			target = esbuild.ES5
		}
		if needsLowering(script, target) {
			t.Errorf("%s has a syntax error, or syntax that older browsers lack, such as ?. or ??", name)
		}
	}
	for glob, pattern := range tooNew {
		for name, text := range forOlderBrowsers(glob) {
			for _, found := range pattern.FindAllString(text, -1) {
				t.Errorf("%s has %q, which older browsers lack", name, found)
			}
		}
	}
}

func TestEveryFlexGapHasAFallback(t *testing.T) {
	styles := forOlderBrowsers("static/*.css")
	var fallbacks string
	for _, text := range styles {
		_, after, _ := strings.Cut(text, "@supports not (inset: 0)")
		fallbacks += after
	}
	rules := regexp.MustCompile(`(?m)^\s*([^{}\n]+) \{([^{}]*)\}`)
	for name, text := range styles {
		for _, rule := range rules.FindAllStringSubmatch(text, -1) {
			selector, body := rule[1], rule[2]
			if strings.Contains(body, "flex;") && strings.Contains(body, "gap:") && !strings.Contains(fallbacks, selector+" > ") {
				t.Errorf("%s: %s has a flex gap; use a grid, or give its children margins in @supports not (inset: 0)", name, selector)
			}
		}
	}
}
