//go:build unix

package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"metrolab/kernel/jupyter"
)

func TestRunKeepsTheOwner(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can give a file away")
	}
	u := newUser(t)
	path := u.write("a.ipynb", notebookOf(t, []string{"6 * 7"}))
	if err := os.Chown(path, 1234, 5678); err != nil {
		t.Fatal(err)
	}
	u.run(binary(t), "run", "--in-place", path)
	var stat syscall.Stat_t
	if err := syscall.Stat(path, &stat); err != nil || stat.Uid != 1234 || stat.Gid != 5678 {
		t.Errorf("the owner is %d:%d (%v)", stat.Uid, stat.Gid, err)
	}
}

func TestKernelWhoseNamedParentNeverExistedEndsWithItsRealOne(t *testing.T) {
	u := newUser(t)
	conn, err := jupyter.NewConnection(jupyter.TCP, "")
	file := filepath.Join(u.home, "connection.json")
	if err := errors.Join(err, conn.WriteFile(file)); err != nil {
		t.Fatal(err)
	}
	// No system numbers its processes this high. The shell is the real parent.
	parent := u.command("sh", "-c", `JPY_PARENT_PID=2000000000 "$0" kernel "$1" a.go --flag; :`, binary(t), file)
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	go func() {
		if parent.Wait() == nil { // It was not killed, so the kernel has ended.
			cancel()
		}
	}()
	client, err := jupyter.Dial(ctx, conn)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()

	// The end of the kernel interrupts the cell.
	var killed bool
	reply, err := client.Execute(ctx, jupyter.Request{Code: `fmt.Println("serving"); for {}`}, func(event jupyter.Event) {
		killed = killed || event.Text == "serving\n" && parent.Process.Kill() == nil
	})
	if !killed || ctx.Err() != nil {
		t.Fatalf("the kernel served: %v; it answered %v, %v", killed, reply.Error, err)
	}
	for err == nil && ctx.Err() == nil {
		_, err = client.Execute(ctx, jupyter.Request{Code: "1"}, nil)
	}
	if !errors.Is(err, jupyter.ErrDisconnected) {
		t.Errorf("after the death of its parent the kernel gives %v", err)
	}
}
