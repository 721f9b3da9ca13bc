package cli

import (
	"strings"
	"testing"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestMistakesInACommandLineFollowTheLocale(t *testing.T) {
	for line, want := range map[string]string{
		"select-serve --reconcile-every 1ms":   "请给出不少于 100ms 的时长",
		"export --nope":                        "没有 --nope 这个参数",
		"place --method":                       "--method 之后需要一个值",
		"place --method best":                  "--method 应为 stable 或 optimal",
		"assign":                               "需要 2 个参数",
		"assign S1 T1":                         `缺少必需的参数 "reason"`,
		"--json rond --x":                      `没有 "rond" 这个命令；是不是 round？`,
		"round clos":                           "是不是 close？",
		"round edit --closes 2027-03-05 18:00": `"18:00" 既不是参数`,
		"reconcile --seat-status 1":            "--seat-status 须与 --teachers 一起使用",
		"print forms --out a.pdf":              "须以 .html 结尾",
		"round edit":                           "请至少给出一项",
		"codes --mail --out a.csv":             "--mail 与 --out 不能同时使用",
		"reconcile --accept S1":                "--accept 须与 --reason 一起使用",
		"export --nope --lang en":              "unknown flag: --nope",
	} {
		var out strings.Builder
		getenv := func(name string) string { return map[string]string{"LANG": "zh_CN.UTF-8"}[name] }
		status := Run(t.Context(), Process{Args: strings.Fields(line), Getenv: getenv, Stdout: &out, Stderr: &out})
		if status != exitUsage || !strings.Contains(out.String(), want) {
			t.Errorf("%s exits %d with %q, want %q", line, status, out.String(), want)
		}
	}
}

func TestAllHelpIsInTheReadersLanguage(t *testing.T) {
	isChinese := func(text string) bool {
		return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) })
	}
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		if !isChinese(cmd.Short) || cmd.Long != "" && !isChinese(cmd.Long) {
			t.Errorf("%s is described in English", cmd.CommandPath())
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if value, usage := pflag.UnquoteUsage(flag); usage != value && !isChinese(strings.TrimSuffix(usage, "（或 "+variableOf(flag)+"）")) {
				t.Errorf("--%s of %s is described in English", flag.Name, cmd.CommandPath())
			}
		})
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	check(newRootCommand(&app{helpLang: "zh"}))

	var out strings.Builder
	status := Run(t.Context(), Process{Args: strings.Fields("swap --help --lang zh"), Getenv: func(string) string { return "" }, Stdout: &out, Stderr: &out})
	if status != exitClean || !strings.Contains(out.String(), "用法：") || !strings.Contains(out.String(), "--reason TEXT") {
		t.Errorf("exits %d with %s", status, out.String())
	}
}
