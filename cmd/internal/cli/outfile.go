package cli

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// createPrivate makes a new file that only its owner can read.
func createPrivate(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil, selection.Refusef("%s exists and is never overwritten: choose another name", path)
	}
	return file, err
}

// saveTable makes the table the file's whole content, on the disk.
func saveTable(file *os.File, write sheet.Writer, table sheet.Output) error {
	if err := file.Truncate(0); err != nil {
		return err
	}
	buffer := bufio.NewWriter(io.NewOffsetWriter(file, 0))
	if err := errors.Join(write(buffer, table), buffer.Flush(), file.Sync()); err != nil {
		return selection.Refusef("write %s: %w", file.Name(), err)
	}
	// A new file's name is durable only with its directory. Not every system can sync one.
	if directory, err := os.Open(filepath.Dir(file.Name())); err == nil {
		_ = directory.Sync()
		return directory.Close()
	}
	return nil
}

// writeReportFile writes a file, unless no path was given for it.
func writeReportFile(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}
