package child

import (
	"bytes"
	"context"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Go program reads the time through the vDSO, a few pages of code that the
// kernel maps into each process. A parent may write to its child's private copy
// as a debugger does, so the program needs no switch of its own for a wrong
// clock. Time namespaces would not do: they cannot move the wall clock.

const (
	jumpSize = 5
	// stubRoom is taken from the padding at the end of the vDSO.
	stubRoom = 32
)

// skewedClock is clock_gettime with seconds added to CLOCK_REALTIME.
func skewedClock(seconds int32) []byte {
	return slices.Concat(
		[]byte{0xb8, 0xe4, 0, 0, 0}, // mov eax, SYS_clock_gettime
		[]byte{0x0f, 0x05},          // syscall
		[]byte{0x85, 0xff},          // test edi, edi
		[]byte{0x75, 0x07},          // jnz to the ret: another clock
		binary.LittleEndian.AppendUint32([]byte{0x48, 0x81, 0x06}, uint32(seconds)), // add qword [rsi], seconds
		[]byte{0xc3}, // ret
	)
}

// CanSkewClock says why a process cannot be given a clock of its own here, if it cannot.
func CanSkewClock() error {
	v, err := openVDSO(os.Getpid())
	if err != nil {
		return err
	}
	defer v.memory.Close()
	return v.write(v.stub, make([]byte, stubRoom))
}

// SkewClock moves the process's wall clock by whole seconds until undo. Its
// monotonic clock, and every other process, keep the true time.
func (p *Process) SkewClock(by time.Duration) (undo func() error, err error) {
	v, err := openVDSO(p.PID())
	if err != nil {
		return nil, err
	}
	jump := binary.LittleEndian.AppendUint32([]byte{0xe9}, uint32(v.stub-v.entry-jumpSize))
	err = p.whileOutside(v.entry, func() error {
		if err := v.write(v.stub, skewedClock(int32(by/time.Second))); err != nil {
			return err
		}
		return v.write(v.entry, jump)
	})
	if err != nil {
		return nil, errors.Join(err, v.memory.Close())
	}
	return func() error {
		defer v.memory.Close()
		return p.whileOutside(v.entry, func() error { return v.write(v.entry, v.original) })
	}, nil
}

// whileOutside runs patch with the process paused, and no thread inside the bytes that the jump replaces.
func (p *Process) whileOutside(entry int64, patch func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
		if err := p.Pause(); err != nil {
			return err
		}
		counters, stopped := p.programCounters()
		if !stopped {
			continue
		}
		if !slices.ContainsFunc(counters, func(pc int64) bool { return pc > entry && pc < entry+jumpSize }) {
			return errors.Join(patch(), p.Resume())
		}
		if err := p.Resume(); err != nil {
			return err
		}
	}
	return errors.Join(errors.New("the process did not stop"), p.Resume())
}

// programCounters says where each thread is, unless one still runs.
func (p *Process) programCounters() (counters []int64, stopped bool) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/syscall", p.PID())) // the pattern is well-formed
	for _, thread := range threads {
		text, _ := os.ReadFile(thread) // a thread that has just ended fails below, and is gone at the next try
		line := strings.TrimSpace(string(text))
		pc, err := strconv.ParseInt(line[strings.LastIndexByte(line, ' ')+1:], 0, 64)
		if err != nil {
			return nil, false
		}
		counters = append(counters, pc)
	}
	return counters, len(counters) > 0
}

// A vdso is one process's copy.
type vdso struct {
	memory *os.File
	// entry is the address of clock_gettime, and stub that of its replacement.
	entry, stub int64
	original    []byte
}

var vdsoMapping = regexp.MustCompile(`(?m)^[0-9a-f]+-[0-9a-f]+ .*\[vdso\]$`)

func openVDSO(pid int) (*vdso, error) {
	maps, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid))
	if err != nil {
		return nil, err
	}
	var start, end int64
	if _, err := fmt.Sscanf(string(vdsoMapping.Find(maps)), "%x-%x", &start, &end); err != nil {
		return nil, errors.New("this kernel has no vDSO")
	}
	memory, err := os.OpenFile(fmt.Sprintf("/proc/%d/mem", pid), os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	image := make([]byte, end-start)
	if _, err := memory.ReadAt(image, start); err != nil {
		return nil, errors.Join(err, memory.Close())
	}
	offset, err := clockIn(image)
	if err != nil {
		return nil, errors.Join(err, memory.Close())
	}
	return &vdso{memory: memory, entry: start + offset, stub: end - stubRoom, original: image[offset : offset+jumpSize]}, nil
}

// clockIn returns the offset of clock_gettime, if the image has room for the stub.
func clockIn(image []byte) (int64, error) {
	file, err := elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return 0, err
	}
	symbols, err := file.DynamicSymbols()
	if err != nil {
		return 0, err
	}
	i := slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == "__vdso_clock_gettime" })
	room := uint64(len(image) - stubRoom)
	inUse := func(p *elf.Prog) bool { return p.Type == elf.PT_LOAD && p.Off+p.Filesz > room }
	if i < 0 || symbols[i].Value+jumpSize > room || slices.ContainsFunc(file.Progs, inUse) {
		return 0, errors.New("this kernel's vDSO is laid out in an unknown way")
	}
	return int64(symbols[i].Value), nil
}

func (v *vdso) write(address int64, code []byte) error {
	_, err := v.memory.WriteAt(code, address)
	return err
}
