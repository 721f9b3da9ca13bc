package web_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// testTimeout is for a machine that is busy with other tests. Nothing waits it out.
const testTimeout = 40 * time.Second

// chromium is one browser for all tests, since starting it takes longer than most do.
var chromium struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
}

func TestMain(m *testing.M) {
	m.Run()
	if chromium.stop != nil {
		chromium.stop()
	}
}

func sharedBrowser(t testing.TB) context.Context {
	program := need.Program(t, "chromium")
	chromium.once.Do(func() {
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.StartTimeout(testTimeout),
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("accept-lang", "en"))
		if os.Geteuid() == 0 {
			options = append(options, chromedp.NoSandbox)
		}
		allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, stopBrowser := chromedp.NewContext(allocator)
		chromium.ctx, chromium.stop = ctx, func() { stopBrowser(); stopAllocator() }
		chromium.err = chromedp.Do(ctx)
	})
	must.Succeed(t, chromium.err)
	return chromium.ctx
}

// tab is one browser tab. A script's error, or a breach of the content policy, fails its test.
type tab struct {
	*site
	ctx     context.Context
	lastTap tap
}

// tap is where and when a tab was clicked.
type tap struct {
	x, y float64
	at   time.Time
}

// newTab has cookies of its own.
func (s *site) newTab() *tab { return s.tabIn(sharedBrowser(s.t), chromedp.WithNewBrowserContext()) }

// another shares this tab's cookies.
func (b *tab) another() *tab { return b.tabIn(b.ctx) }

func (s *site) tabIn(parent context.Context, options ...chromedp.ContextOption) *tab {
	ctx, closeTab := chromedp.NewContext(parent, options...)
	must.Succeed(s.t, chromedp.Do(ctx))
	messages := chromedp.Console(ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.IsException() || message.Source == "security" {
				s.t.Errorf("the browser says: %s", message)
			}
		}
	})
	s.t.Cleanup(func() { closeTab(); listening.Wait() })
	return &tab{site: s, ctx: ctx}
}

func (s *site) signIn(who selection.Actor) *tab { return s.newTab().signIn(who) }

func (b *tab) signIn(who selection.Actor) *tab {
	b.t.Helper()
	b.open("/sign-in")
	b.click(`[name=role][value=` + string(who.Role) + `]`)
	if who != selection.Office {
		b.fill("[name=account]", who.ID)
	}
	b.fill("[name=code]", b.codes[who])
	b.click("#sign-in [type=submit]")
	b.until(`location.href === %q && document.readyState === "complete"`, b.url+"/"+string(who.Role))
	return b
}

func run[T any](b *tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(b.ctx, testTimeout)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	_, err := run(b, chromedp.Steps(actions...))
	must.Succeed(b.t, err)
}

func evaluate[T any](b *tab, script string, args ...any) T {
	b.t.Helper()
	value, err := run(b, chromedp.Evaluate[T](fmt.Sprintf(script, args...), chromedp.EvalAwaitPromise))
	must.Succeed(b.t, err)
	return value
}

func (b *tab) script(statements string, args ...any) {
	b.t.Helper()
	evaluate[bool](b, "(async () => { "+statements+"; return true })()", args...)
}

func (b *tab) open(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.url + path))
}

// until waits for a condition to hold, across page loads.
func (b *tab) until(condition string, args ...any) {
	b.t.Helper()
	condition = fmt.Sprintf(condition, args...)
	for deadline := time.Now().Add(testTimeout); time.Now().Before(deadline); time.Sleep(15 * time.Millisecond) {
		if holds, _ := run(b, chromedp.Evaluate[bool]("Boolean("+condition+")")); holds {
			return
		}
	}
	b.t.Fatalf("never true: %s\nThe page says:\n%s", condition, evaluate[string](b, "document.body.innerText"))
}

func (b *tab) see(selector, text string) {
	b.t.Helper()
	b.until(`[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && e.innerText.includes(%q))`, selector, text)
}

// aim waits until a pointer could press the element, and says where.
func (b *tab) aim(selector string) (x, y float64) {
	b.t.Helper()
	b.until(`document.readyState === "complete" && ((e) => {
		if (!e || e.disabled || e.ariaDisabled === "true" || (e.dataset.action && !e.ariaDisabled)) return false;
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		window.aimed = [box.x + box.width / 2, box.y + box.height / 2];
		return e.contains(document.elementFromPoint(...aimed));
	})(document.querySelector(%q))`, selector)
	at := evaluate[[2]float64](b, "aimed")
	// Sooner than this, a click near the last would be the second half of a double tap.
	if math.Hypot(at[0]-b.lastTap.x, at[1]-b.lastTap.y) < 45 {
		time.Sleep(time.Until(b.lastTap.at.Add(420 * time.Millisecond)))
	}
	b.lastTap.x, b.lastTap.y = at[0], at[1]
	return at[0], at[1]
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.MouseClickXY(b.aim(selector)))
	b.lastTap.at = time.Now()
}

// doubleTap taps twice at one spot, as a finger does: the browser is not told that the taps belong together.
func (b *tab) doubleTap(selector string) {
	b.t.Helper()
	const apart = 200 * time.Millisecond
	x, y := b.aim(selector)
	began := time.Now()
	for _, at := range []time.Time{began, began.Add(apart)} {
		time.Sleep(time.Until(at))
		for _, kind := range []input.DispatchMouseEventType{"mousePressed", "mouseReleased"} {
			_, err := chromedp.Call(b.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{
				Type: kind, X: x, Y: y, Button: "left", ClickCount: 1, Timestamp: input.TimeSinceEpoch(float64(at.UnixMicro()) / 1e6),
			})
			must.Succeed(b.t, err)
		}
	}
	b.lastTap.at = time.Now()
}

func (b *tab) fill(selector, value string) {
	b.t.Helper()
	b.until(`document.querySelector(%q)?.checkVisibility()`, selector)
	b.script(`const e = document.querySelector(%q); e.value = %q;
		for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, {bubbles: true}))`, selector, value)
}

// upload chooses a file with these lines.
func (b *tab) upload(selector string, lines ...string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "upload.csv")
	must.Succeed(b.t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
	b.until(`document.readyState === "complete" && document.querySelector(%q)`, selector)
	// Just after a navigation, chromedp may still hold the nodes of the page before.
	must.Eventually(b.t, "the file is chosen", func() bool {
		_, err := run(b, chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
		return err == nil
	})
}

// download returns the CSV file that the browser saves because of act.
func (b *tab) download(act func()) string {
	b.t.Helper()
	folder := b.t.TempDir()
	_, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder, BrowserContextID: chromedp.FromContext(b.ctx).BrowserContextID,
	})
	must.Succeed(b.t, err)
	act()
	for deadline := time.Now().Add(testTimeout); time.Now().Before(deadline); time.Sleep(15 * time.Millisecond) {
		if saved, _ := filepath.Glob(filepath.Join(folder, "*.csv")); len(saved) > 0 {
			if content, _ := os.ReadFile(saved[0]); len(content) > 0 {
				return string(content)
			}
		}
	}
	b.t.Fatal("no file was saved")
	return ""
}

func choiceButton(id string) string { return `#offers .choose[data-choice="` + id + `"]` }

func teacherButton(who selection.Actor) string { return choiceButton(who.ID) }

func (b *tab) seeState(state selection.State) {
	b.t.Helper()
	b.until(`document.querySelector("#standing")?.dataset.state === %q && !("deciding" in document.body.dataset)`, state)
}

func (b *tab) agree() {
	b.t.Helper()
	b.click("#question [value=yes]")
}

// preview submits one of the office's forms, and waits for the sheet to say something.
func (b *tab) preview(form, says string) {
	b.t.Helper()
	b.click(form + " [type=submit]")
	b.see("#sheet", says)
}

// applyPreview agrees to the open preview, and closes what follows.
func (b *tab) applyPreview() {
	b.t.Helper()
	b.click("#sheet [data-stamp]")
	b.see("#done", "")
	b.closeAndReload()
}

func (b *tab) closeAndReload() {
	b.t.Helper()
	b.script("window.before = true")
	b.click("#sheet [data-close]")
	b.until(`!window.before && document.readyState === "complete"`)
}
