//nolint:unused // The fields are there for their layout.
package erase_test

type (
	celsius float64
	padded  struct {
		flag bool
		Wide int64
		_    int16
		text string
		last struct{}
	}
	list struct {
		value int8
		next  *list
	}
	tree struct {
		children []tree
		byName   map[string]tree
		visit    func(tree) tree
		queue    chan tree
		pair     [2]struct{ left *tree }
	}
	ping        struct{ other *pong }
	pong        struct{ first ping }
	shape       interface{ Area() float64 }
	pair[T any] struct{ a, b T }
	embedding   struct {
		list
		*tree
		shape
		err error
	}
)

// all holds a value of each type, as gc compiles it.
var all struct {
	A celsius
	B padded
	C list
	D tree
	E ping
	F pong
	G pair[celsius]
	H embedding
	I []shape
	J map[celsius][3]*list
	K func(int, ...celsius) (bool, error)
	L chan (<-chan int)
	M struct {
		X int `json:"x"`
	}
	N interface{ Len() int }
}
