package ops_test

import (
	"reflect"
	"strconv"
	"testing"
	"unsafe"

	"metrolab/kernel/eval/lower/ops"
	"metrolab/kernel/eval/machine"
)

// A data race can leave a string with the pointer of one value and the length of another.
func TestATornKeyLeavesNoUseOfTheMapUnderWay(t *testing.T) {
	torn := *(*string)(unsafe.Pointer(&struct {
		bytes  *byte
		length int
	}{nil, 40}))
	m := map[string]int{}
	for i := range 100 { // A small map would compare the lengths first.
		m[strconv.Itoa(i)] = i
	}
	typed := ops.TypedMaps[reflect.TypeOf(m)]
	for name, use := range map[string]func(){
		"get":    func() { typed.Get.Interface().(func(map[string]int, string) (int, bool))(m, torn) },
		"set":    func() { typed.Set.Interface().(func(map[string]int, string, int))(m, torn, 1) },
		"delete": func() { typed.Delete.Interface().(func(map[string]int, string))(m, torn) },
	} {
		if failureOf(use) == nil {
			t.Errorf("%s did not fault", name)
		}
		if failure := failureOf(func() { machine.WriteMap(reflect.ValueOf(m), func() {}) }); failure != nil {
			t.Fatalf("after %s: %v", name, failure)
		}
	}
}

func failureOf(f func()) (failure any) {
	defer func() { failure = recover() }()
	f()
	return nil
}
