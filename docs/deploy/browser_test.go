//go:build unix

package deploy_test

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

const browserTimeout = time.Minute

// browser is a Chromium that reaches only this machine, and accepts the site's own certificate.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) *browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(need.Program(t, "chromium")),
		chromedp.DisableGPU, chromedp.StartTimeout(browserTimeout), chromedp.Flag("accept-lang", "en"), chromedp.Flag("ignore-certificate-errors", true),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	t.Cleanup(func() { stop(); stopAllocator() })
	must.Succeed(t, chromedp.Do(ctx))
	return &browser{t, ctx}
}

func (b *browser) open(url string) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, browserTimeout)
	defer cancel()
	must.Succeed(b.t, chromedp.Do(ctx, chromedp.Navigate(url)))
}

// until runs a script on each loaded page, until it is true.
func (b *browser) until(script string, args ...any) {
	b.t.Helper()
	script = fmt.Sprintf(script, args...)
	ctx, cancel := context.WithTimeout(b.ctx, browserTimeout)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		if holds, _ := chromedp.Run(ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && Boolean(`+script+`)`)); holds {
			return
		}
	}
	page, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`location.href + "\n" + document.body.innerText`))
	b.t.Fatalf("never true: %s\n%s", script, page)
}

func (b *browser) click(selector string) {
	b.t.Helper()
	b.until(`((e) => e?.checkVisibility() && !e.disabled && (setTimeout(() => e.click()), true))(document.querySelector(%q))`, selector)
}

func (b *browser) fill(selector, value string) {
	b.t.Helper()
	b.until(`document.querySelector(%q).value = %q`, selector, value)
}

func (b *browser) see(path, text string) {
	b.t.Helper()
	b.until(`location.pathname === %q && document.body.innerText.includes(%q)`, path, text)
}
