package web

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/valyala/fasthttp"
)

//go:embed static templates
var files embed.FS

// The system's own table is not asked: some Windows machines call a script text/plain.
var mediaTypes = map[string]string{
	".css": "text/css; charset=utf-8",
	".js":  "text/javascript; charset=utf-8",
	".svg": "image/svg+xml",
}

// assets are the scripts, styles and icon. Their folder is named for their
// content, so browsers keep them for good and still see a new release.
type assets struct {
	folder string
	byName map[string]asset
}

type asset struct{ plain, gzipped []byte }

var sharedAssets = sync.OnceValue(loadAssets)

func loadAssets() assets {
	a, hash := assets{byName: map[string]asset{}}, sha256.New()
	add := func(name string, data []byte) {
		a.byName[name] = asset{data, fasthttp.AppendGzipBytesLevel(nil, data, fasthttp.CompressBestCompression)}
		hash.Write(data)
	}
	// The styles are served as one file, in which every other may override the base.
	const base = "static/base.css"
	styles := must(files.ReadFile(base))
	for _, name := range must(fs.Glob(files, "static/*")) {
		if path.Ext(name) != ".css" {
			add(path.Base(name), must(files.ReadFile(name)))
		} else if name != base {
			styles = append(styles, must(files.ReadFile(name))...)
		}
	}
	add("pages.css", styles)
	a.folder = "/static/" + hex.EncodeToString(hash.Sum(nil)[:6]) + "/"
	return a
}

// must is for what is embedded, which can only be wrong if the program is.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// serve answers the request if it is for an asset. During an upgrade a page may
// come from a server of another release: it gets this one's file, but not to keep.
func (a assets) serve(request *fasthttp.RequestCtx, address string) bool {
	folder, name := path.Split(address)
	file, ok := a.byName[name]
	if !ok || !strings.HasPrefix(folder, "/static/") {
		return false
	}
	header := &request.Response.Header
	header.SetContentType(mediaTypes[path.Ext(name)])
	header.Set(fasthttp.HeaderVary, fasthttp.HeaderAcceptEncoding)
	if folder == a.folder {
		header.Set(fasthttp.HeaderCacheControl, "public, max-age=31536000, immutable")
	}
	if request.Request.Header.HasAcceptEncoding("gzip") {
		header.SetContentEncoding("gzip")
		request.Response.SetBodyRaw(file.gzipped)
	} else {
		request.Response.SetBodyRaw(file.plain)
	}
	return true
}
