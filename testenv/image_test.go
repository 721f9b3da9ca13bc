package testenv_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/duoselect/duoselect/testenv/need"
)

// It runs the program, since Testcontainers reads its settings once in a process.
func TestImagesArePulledFromTheMirror(t *testing.T) {
	need.Docker(t)
	var asked sync.Map
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v2/" {
			asked.Store(r.URL.Path, true)
			w.Header().Set("Content-Type", "application/json")
			http.Error(w, `{"errors":[{"code":"MANIFEST_UNKNOWN"}]}`, http.StatusNotFound)
		}
	}))
	defer registry.Close()
	host := registry.Listener.Addr().String()
	program := need.Duoselect(t)

	for image, repository := range map[string]string{
		"absent:1.0":             "mirror/absent",
		"vendor/absent:1.0":      "mirror/vendor/absent",
		host + "/own/absent:1.0": "own/absent", // not Docker Hub's
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		cmd := exec.CommandContext(ctx, program, "testenv", "up", "--env", "containers", "--mysql-image", image, "--redis-image", image)
		cmd.Env = append(os.Environ(), "TESTCONTAINERS_HUB_IMAGE_NAME_PREFIX="+host+"/mirror/")
		out, _ := cmd.CombinedOutput()
		cancel()
		if _, ok := asked.Load("/v2/" + repository + "/manifests/1.0"); !ok || !strings.Contains(string(out), "get the image "+host+"/"+repository+":1.0") {
			t.Fatalf("%s: the registry was asked for %s: %t; the program said: %s", image, repository, ok, out)
		}
	}
}
