package cli_test

import (
	"os"
	"testing"

	"github.com/duoselect/duoselect/testenv/must"
)

func TestChineseErrorsKeepTheirContextAndCause(t *testing.T) {
	t.Chdir(t.TempDir())
	admin, _ := seatedCohort(t, "cohort.db", 2)
	admin.env["DUOSELECT_LANG"] = "zh"
	must.Succeed(t, os.WriteFile("not.pem", []byte("text"), 0o600))
	admin.types("reconcile --teachers a.csv --selections b.csv", 1, "找不到文件 a.csv", "找不到文件 b.csv")
	admin.types("reconcile --db none.db --junit none/audit.xml", 1, "none.db", "请检查 --db", "无法写入 --junit：open none/audit.xml")
	admin.types("select-serve --listen 127.0.0.1:0 --tls-cert not.pem --tls-key not.pem", 1, "无法使用 --tls-cert 和 --tls-key：tls:")
}
