package machine

import "reflect"

// Select is the select statement. Unless blocking is set it returns -1 when no
// case is ready. A ready case is preferred to a stop, so that deferred calls
// can still hand over their values.
func (t *Thread) Select(cases []reflect.SelectCase, blocking bool) (chosen int, v reflect.Value, ok bool) {
	n := len(cases)
	t.Poll()
	if chosen, v, ok = reflect.Select(append(cases, reflect.SelectCase{Dir: reflect.SelectDefault})); chosen < n {
		return chosen, v, ok
	}
	if !blocking {
		return -1, reflect.Value{}, false
	}
	return t.block(cases)
}

func (t *Thread) block(cases []reflect.SelectCase) (chosen int, v reflect.Value, ok bool) {
	stop := reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(t.run.ctx.Done())}
	if chosen, v, ok = reflect.Select(append(cases, stop)); chosen == len(cases) {
		t.unwind()
	}
	return chosen, v, ok
}

// Send is the send statement.
func (t *Thread) Send(c, v reflect.Value) {
	v = Fit(v, c.Type().Elem())
	if !c.TrySend(v) {
		t.block([]reflect.SelectCase{{Dir: reflect.SelectSend, Chan: c, Send: v}})
	}
}

// Receive is the receive operator.
func (t *Thread) Receive(c reflect.Value) (v reflect.Value, ok bool) {
	if v, ok = c.TryRecv(); !v.IsValid() {
		_, v, ok = t.block([]reflect.SelectCase{{Dir: reflect.SelectRecv, Chan: c}})
	}
	return v, ok
}
