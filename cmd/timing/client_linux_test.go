package timing

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"regexp"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/testenv/must"
)

const crowdAtOnce = 200

// client takes a redirect for a failure, since that is how a page sends a stranger away.
var client = http.Client{
	Transport:     &http.Transport{MaxIdleConnsPerHost: crowdAtOnce},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// person is what a browser remembers.
type person struct{ session, token, codeFile string }

// content is a request's body and its type.
type content struct {
	mediaType string
	data      []byte
}

func jsonOf(document any) *content {
	data, _ := json.Marshal(document) // the API's types always encode
	return &content{"application/json", data}
}

// send returns an error, and the answer too, unless the status is one of success.
func (r *run) send(who *person, method, path string, body *content) ([]byte, error) {
	body = cmp.Or(body, new(content))
	request, err := http.NewRequestWithContext(r.Context(), method, "http://"+r.address+path, bytes.NewReader(body.data))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Content-Type": {body.mediaType}, "Authorization": {"Bearer " + who.session}, api.HeaderToken: {who.token}}
	if strings.HasPrefix(path, "/student/offer?") { // only a script asks for it
		request.Header.Set("X-Live", "1")
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	who.token, who.codeFile = cmp.Or(response.Header.Get(api.HeaderNextToken), who.token), response.Header.Get("X-Code-File")
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s: %s:\n%.3000s", method, path, response.Status, answer)
	}
	return answer, err
}

func (r *run) readCodes(name string) {
	data, err := os.ReadFile(name)
	must.Succeed(r, err)
	rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	must.Succeed(r, err)
	for _, row := range rows {
		r.codes[row[1]] = row[3]
	}
	clear(r.people)
}

func (r *run) signIn(role selection.Role, id string) (*person, error) {
	who, opened := new(person), api.Session{}
	answer, err := r.send(who, "POST", api.Prefix+"sessions", jsonOf(api.SignIn{Role: role, ID: id, Code: r.codes[id]}))
	if err == nil {
		err = json.Unmarshal(answer, &opened)
	}
	who.session = opened.Session
	return who, err
}

var (
	roles = map[string]selection.Role{
		"office": selection.RoleOffice, "student": selection.RoleStudent, "teacher": selection.RoleTeacher, "popular": selection.RoleTeacher,
	}
	stampButton = regexp.MustCompile(`data-stamp="(\w+)"`)
)

// visit takes a step on the server as someone, who first signs in if need be.
func (r *run) visit(label, name string, args []string, wanted string) (answer []byte) {
	if role, signsIn := roles[name]; signsIn && r.people[name] == nil {
		r.onServer(name+" POST /api/v1/sessions", func() {
			who, err := r.signIn(role, r.values[name])
			must.Succeed(r, err)
			r.people[name] = who
		})
	}
	who, method, path, body := cmp.Or(r.people[name], new(person)), args[0], args[1], r.contentOf(args[2:])
	ask := func(method, path string) {
		var err error
		if answer, err = r.send(who, method, path, body); err != nil {
			r.Error(err)
		}
	}
	switch method {
	case "AWAIT":
		r.onServer(label, func() {
			must.Eventually(r, label, func() bool { ask("GET", path); return bytes.Contains(answer, []byte(wanted)) })
		})
	case "CONFIRM":
		r.onServer(label+" (preview)", func() { ask("POST", path) })
		stamp := stampButton.FindSubmatch(answer)
		if stamp == nil {
			r.Errorf("%s: the preview offers nothing to confirm:\n%.2000s", label, answer)
			break
		}
		if !strings.Contains(path, "?") {
			path += "?"
		}
		r.onServer(label, func() { ask("POST", path+"&stamp="+string(stamp[1])) })
	default:
		r.onServer(label, func() { ask(method, path) })
	}
	r.values["file"] = who.codeFile
	return answer
}

// contentOf is a JSON document, or a form with a file for each FIELD=FILE.
func (r *run) contentOf(words []string) *content {
	switch {
	case len(words) == 0:
		return nil
	case words[0][0] == '{':
		return &content{"application/json", []byte(strings.Join(words, " "))}
	}
	var data bytes.Buffer
	form := multipart.NewWriter(&data)
	for _, word := range words {
		field, name, _ := strings.Cut(word, "=")
		file, err := os.ReadFile(name)
		must.Succeed(r, err)
		part, err := form.CreateFormFile(field, name)
		must.Succeed(r, err)
		_, err = part.Write(file)
		must.Succeed(r, err)
	}
	must.Succeed(r, form.Close())
	return &content{form.FormDataContentType(), data.Bytes()}
}

// crowd has many people do one thing. Students 0 and 1 are left to the steps.
func (r *run) crowd(deed string) {
	var all errgroup.Group
	all.SetLimit(crowdAtOnce)
	act := func(role selection.Role, id, route string, bodies ...any) {
		all.Go(func() error { return r.actInCrowd(role, id, route, bodies) })
	}
	switch deed {
	case "proposes":
		for t := 0; t < r.teachers; t += 10 {
			act(selection.RoleTeacher, teacherID(t), "proposals", selection.TopicDraft{Title: r.prose(16), Description: r.prose(100), Capacity: 1})
		}
	case "writes":
		for s := 0; s < r.students; s += 25 {
			act(selection.RoleStudent, studentID(s), "statement", api.StatementEdit{Statement: new(r.prose(300))})
		}
	case "rushes":
		for s := 2; s < r.students; s++ {
			wishes := r.wishesOf(s)
			act(selection.RoleStudent, studentID(s), "select", map[string]any{"topic_id": wishes[0]}, map[string]any{"topic_id": wishes[1], "backups": wishes[2:]})
		}
	default:
		r.Fatalf("no crowd %s", deed)
	}
	must.Succeed(r, all.Wait())
}

// actInCrowd goes on to its next body while the answer is full, and repeats one while it is busy.
func (r *run) actInCrowd(role selection.Role, id, route string, bodies []any) error {
	who, err := r.signIn(role, id)
	for err == nil && len(bodies) > 0 {
		var answer []byte
		switch answer, err = r.send(who, "POST", api.Prefix+route, jsonOf(bodies[0])); {
		case bytes.Contains(answer, []byte(`"code":"full"`)):
			bodies, err = bodies[1:], nil
		case bytes.Contains(answer, []byte(`"code":"busy"`)):
			err = nil
		default:
			return err
		}
	}
	return err
}
