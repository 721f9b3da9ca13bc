package web

import (
	"bytes"
	"mime"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection/sheet"
)

// attachment is a table, written and ready to send.
type attachment struct {
	name, mediaType string
	data            []byte
}

// attach writes a table in the format that the request asks for: CSV, or else a workbook.
func (v *visit) attach(name string, table sheet.Output) (attachment, error) {
	if v.cohort.IsRehearsal() {
		name = "rehearsal-" + name
	}
	file, write := attachment{name: name + ".csv", mediaType: "text/csv; charset=utf-8"}, sheet.WriteCSV
	if v.field("format") != "csv" {
		file.name, file.mediaType = name+".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
		write = sheet.WriteXLSX
	}
	var data bytes.Buffer
	err := write(&data, table)
	file.data = data.Bytes()
	return file, err
}

func (v *visit) send(file attachment) {
	v.request.SetContentType(file.mediaType)
	v.request.Response.Header.Set(fasthttp.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": file.name}))
	v.request.Response.SetBodyRaw(file.data)
}

func (v *visit) download(name string, table sheet.Output) error {
	file, err := v.attach(name, table)
	if err == nil {
		v.send(file)
	}
	return err
}
