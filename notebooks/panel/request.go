package panel

// Target is the kernel's comm target. A front end opens a comm to it with a [Request], and the kernel closes
// that with an [Answer], so neither keeps a channel that a reload or a restart could leave dangling. New
// frames arrive as updates of the panel's display, before the kernel is idle again.
const Target = "metrolab.panel"

// LinkKey is the key of the [Link] in an output's metadata.
const LinkKey = "metrolab"

// A Link ties an output to the running kernel, and means nothing once that has ended. Jupyter stores no
// display ids, so this is how a page that has been reloaded finds the outputs that an update replaces.
type Link struct {
	// Display is the output's display id, which also names a panel in requests.
	Display string `json:"display"`
	// Serial counts the frames of a panel.
	Serial int `json:"serial,omitempty"`
}

// A Request either prepares a cell or concerns a panel.
type Request struct {
	// Cell is the id of a cell that is about to be executed. The request says that the front end shows frames,
	// and gives the States at which the cell's panels are to start. Those of the panels in Live, if they are still
	// there, come first, since a change may be on its way.
	Cell   string   `json:"cell,omitempty"`
	States []State  `json:"states,omitempty"`
	Live   []string `json:"live,omitempty"`

	// Link names a panel and the frame on show. If that is not the latest, the latest is sent again.
	Link
	// The changes are applied in this order, and give one new frame.
	Reset    bool             `json:"reset,omitempty"`    // to the zero State
	Exactly  []Setting        `json:"exactly,omitempty"`  // calls the function at these, shown or not, with other controls at their start
	Settings []Setting        `json:"settings,omitempty"` // of controls that have been shown
	Click    *Point           `json:"click,omitempty"`
	Looks    map[string]*Look `json:"looks,omitempty"` // nil shows the whole plot again
	// Read asks for the values at a point of the resulting picture.
	Read *Point `json:"read,omitempty"`
}

// A Point is in the coordinates of the data of one of a frame's regions.
type Point struct {
	Region int     `json:"region"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
}

// An Answer ends a request.
type Answer struct {
	// Gone reports that the kernel has no such panel: it is a new kernel, or the cell has been run again.
	Gone    bool   `json:"gone,omitempty"`
	Reading string `json:"reading,omitempty"`
	// Play names a play button that the click has set, and that is to run from there.
	Play string `json:"play,omitempty"`
}
