package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"sync"
	"time"
	"unicode"
)

// Go 1.27 adds fields to http.Server, x509.Certificate and json.UnmarshalTypeError,
// and changes those of json.Decoder.
type (
	Server  http.Server
	Reader  json.Decoder
	Moment  time.Time
	Table   sync.Map
	Failure json.UnmarshalTypeError
	Wrapped struct {
		before int
		http.Server
		after int
	}
)

// one returns an element for a slice whose package cannot be imported.
func one[T any](_ []*T) *T { return new(T) }

func pointee[T any](*T) (zero T) { return zero }

func main() {
	certificate := one(pointee(http.Request{}.TLS).PeerCertificates)
	certificate.NotBefore, certificate.NotAfter = time.Unix(1, 0).UTC(), time.Unix(2, 0).UTC()
	certificate.DNSNames = []string{"example.org"}
	certificate.Version++
	data, _ := json.Marshal(certificate)
	var decoded map[string]any
	json.Unmarshal(data, &decoded)
	fmt.Println(decoded["NotBefore"], decoded["NotAfter"], decoded["DNSNames"], decoded["Version"])
	fmt.Println(certificate.VerifyHostname("example.org"), certificate.NotAfter, pointee(certificate).NotAfter)
	for range 2 {
		copied := func() time.Time { return (*certificate).NotAfter }()
		fmt.Println(copied, &certificate.NotAfter == &certificate.NotBefore)
	}

	w := &Wrapped{1, http.Server{Addr: "a", MaxHeaderBytes: 2, Protocols: new(http.Protocols)}, 3}
	w.Protocols.SetHTTP1(true)
	w.ErrorLog, w.IdleTimeout = nil, 4
	s := (*Server)(&w.Server)
	fmt.Println(w.before, s.Addr, s.MaxHeaderBytes, s.IdleTimeout, s.Protocols, w.after, w.Close())

	r := Reader(*json.NewDecoder(strings.NewReader("[1] 2")))
	var x any
	fmt.Println((*json.Decoder)(&r).Decode(&x), x, (*json.Decoder)(&r).InputOffset())
	m := Moment(time.Unix(5, 6).UTC())
	fmt.Printf("%+v %v %v\n", m, time.Time(m), m == Moment{})
	var table Table
	(*sync.Map)(&table).Store(m, 1)
	fmt.Println((*sync.Map)(&table).Load(m))
	f := Failure{Value: "v", Offset: 7, Field: "f"}
	fmt.Printf("%+v %v\n", f, json.UnmarshalTypeError(f) == json.UnmarshalTypeError{Value: "v", Offset: 7, Field: "f"})

	fmt.Printf("%#v %v\n", url.URL{Host: "h", RawQuery: "q", OmitHost: true}, exec.Cmd{Dir: "d"}.Dir)
	fmt.Println(unicode.Version, time.RFC3339, http.StatusTeapot)
}
