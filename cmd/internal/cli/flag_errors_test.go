package cli

import (
	"strings"
	"testing"
)

func TestMistakesInACommandLineFollowTheLocale(t *testing.T) {
	for line, want := range map[string]string{
		"select-serve --reconcile-every 1ms": "请给出不少于 100ms 的时长",
		"export --nope":                      "没有 --nope 这个参数",
		"place --method":                     "--method 之后需要一个值",
		"place --method best":                "--method 应为 stable 或 optimal",
		"assign":                             "需要 2 个参数",
		"assign S1 T1":                       `缺少必需的参数 "reason"`,
	} {
		var out strings.Builder
		getenv := func(name string) string { return map[string]string{"LANG": "zh_CN.UTF-8"}[name] }
		status := Run(t.Context(), Process{Args: strings.Fields(line), Getenv: getenv, Stdout: &out, Stderr: &out})
		if status != exitUsage || !strings.Contains(out.String(), want) {
			t.Errorf("%s exits %d with %q, want %q", line, status, out.String(), want)
		}
	}
}
