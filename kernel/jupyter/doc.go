// Package jupyter speaks version 5.5 of the Jupyter messaging protocol over
// ZeroMQ, as a kernel and as a client. It knows nothing of any language.
//
// A kernel implements [Language] and calls [Serve]:
//
//	conn, err := jupyter.ReadConnection(path)
//	...
//	err = jupyter.Serve(ctx, conn, language)
//
// A client makes a connection file, starts a kernel on it and calls [Dial]:
//
//	conn, err := jupyter.NewConnection(jupyter.TCP, dir)
//	err = conn.WriteFile(path)
//	...
//	client, err := jupyter.Dial(ctx, conn) // returns once the kernel is ready
//	defer client.Close()
//	info := client.Info()
//	reply, err := client.Execute(ctx, jupyter.Request{Code: code}, func(e jupyter.Event) { ... })
//	err = client.Interrupt(ctx)
//	err = client.Shutdown(ctx)
//
// Positions in code are byte offsets throughout; the protocol's code points
// are converted at the edge.
package jupyter
