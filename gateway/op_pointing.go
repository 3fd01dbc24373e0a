package gateway

func (g *Gateway) pointingHandlers() map[string]handler {
	return map[string]handler{
		"annotate": annotate, "record start": g.startRecording, "record stop": g.stopRecording, "record status": g.recordingStatus,
	}
}
