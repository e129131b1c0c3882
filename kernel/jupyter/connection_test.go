package jupyter

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const connectionFile = `{
  "shell_port": 1, "control_port": 2, "stdin_port": 3, "iopub_port": 4, "hb_port": 5,
  "ip": "127.0.0.1", "key": "secret", "transport": "tcp",
  "signature_scheme": "hmac-sha256", "kernel_name": ""
}
`

func readText(t *testing.T, text string) (Connection, error) {
	path := filepath.Join(t.TempDir(), "kernel.json")
	must(0, os.WriteFile(path, []byte(text), 0o600))
	return ReadConnection(path)
}

func TestReadConnection(t *testing.T) {
	want := Connection{TCP, "127.0.0.1", 1, 2, 3, 4, 5, "secret", "hmac-sha256"}
	equal(t, must(readText(t, connectionFile)), want)
	equal(t, must(readText(t, "\ufeff"+strings.ReplaceAll(connectionFile, "\n", "\r\n"))), want)
}

func TestBadConnectionFiles(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{connectionFile, "", "not valid JSON"},
		{connectionFile, "[]", "a JSON array, not an object"},
		{"}", "", "not valid JSON"},
		{`"tcp"`, `"udp"`, `transport "udp" is not supported`},
		{`"127.0.0.1"`, `""`, "ip is missing"},
		{`"hb_port": 5,`, "", "hb_port is 0 or missing"},
		{"5,", "70000,", "hb_port is 70000"},
		{"5,", `"5",`, ": hb_port holds a JSON string"},
		{"5,", "1,", "shell_port and hb_port are both 1"},
		{"sha256", "crc32", `"hmac-crc32" is not supported`},
		{`"key": "secret",`, "", "key is missing"},
		{`"kernel_name": ""`, `"curve_secretkey": "x"`, "CURVE encryption is not supported"},
	} {
		_, err := readText(t, strings.Replace(connectionFile, c.old, c.new, 1))
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "kernel.json") || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line with the path and %q", err, c.want)
		}
	}
	if _, err := ReadConnection(filepath.Join(t.TempDir(), "absent.json")); err == nil || !strings.Contains(err.Error(), "absent.json") {
		t.Errorf("got %v, want the path of the missing file", err)
	}
}

func TestNewConnectionIsPrivate(t *testing.T) {
	conn := must(NewConnection(TCP, ""))
	equal(t, conn.IP, "127.0.0.1")
	if other := must(NewConnection(TCP, "")); len(conn.Key) < 20 || conn.Key == other.Key {
		t.Errorf("weak keys %q and %q", conn.Key, other.Key)
	}
	path := filepath.Join(t.TempDir(), "kernel.json")
	must(0, conn.WriteFile(path))
	equal(t, must(ReadConnection(path)), conn)
	if runtime.GOOS != "windows" {
		equal(t, must(os.Stat(path)).Mode().Perm(), 0o600)
	}
	if conn.WriteFile(path) == nil {
		t.Error("wrote the key into an existing file")
	}
	if _, err := NewConnection(IPC, strings.Repeat("long/", 30)); err == nil {
		t.Error("accepted a path too long for a socket")
	}
}
