package web_test

import (
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// listControls finds what a pointer could work in the open dialog, or else on the page, and
// strikes each off as it gets the focus. One radio button stands for its group.
const listControls = `(() => {
	const shown = (e) => e.checkVisibility({ visibilityProperty: true });
	const scope = [...document.querySelectorAll(".modal, dialog[open]")].filter(shown).pop() || document.body;
	const native = "a[href], button, input, select, textarea, summary";
	const clickable = (e) => e.matches(native) || (getComputedStyle(e).cursor === "pointer" && !e.closest(native + ", label"));
	window.unreached = new Set([...scope.querySelectorAll("*")].filter((e) => shown(e) && !e.matches(":disabled") && clickable(e)));
	document.addEventListener("focusin", ({ target }) => {
		for (const e of unreached) if (e === target || (e.type === "radio" && e.name === target.name)) unreached.delete(e);
	});
	unreached.delete(document.activeElement);
	return unreached.size;
})()`

// tabThrough checks that the Tab key reaches every control. A redraw may replace one meanwhile.
func (b *tab) tabThrough(name string) {
	b.t.Helper()
	const missed = `[...unreached].filter((e) => e.isConnected).map((e) => e.outerHTML.slice(0, 120)).join("\n")`
	const stopsAtOnce, stopsInADate = 5, 8
	controls := evaluate[int](b, listControls)
	for stops := 0; evaluate[string](b, missed) != ""; stops += stopsAtOnce {
		if stops > 2*controls+6*stopsInADate {
			b.t.Errorf("on %s the keyboard does not reach:\n%s", name, evaluate[string](b, missed))
			return
		}
		b.do(chromedp.KeyEvent(strings.Repeat(kb.Tab, stopsAtOnce)))
	}
}
