package hub

// Frame is one event of a streamed reply, outside its envelope.
type Frame struct {
	Name string
	// Data is JSON text.
	Data string
}

// Progress is what the frames so far say about a stream.
type Progress struct {
	// Content is set from the first frame that is more than an opening.
	Content bool
	// Stopped is set once the model has given its reason to stop, in a dialect where more must follow.
	Stopped bool
	// Done is set by the dialect's success marker. A stream that ends without it was cut.
	Done  bool
	Usage Usage
	// Err is set by a frame that reports a failure.
	Err *Error
}
