package ops

func waitingOps() []Op {
	return []Op{
		{
			Name: "wait", Summary: "Wait for something to appear or go", Class: Read, Tab: Required, Target: Required, Waits: true,
			Notes: "Waits until the element is visible, also across a same-origin navigation. Running out of time is an " +
				"answer: `{\"ok\":false,\"error\":\"timeout\"}` on stdout, with exit 1.",
			Params:  []Param{{Name: "hidden", Kind: Bool, Keep: KeepValue, Help: "wait until it is hidden or gone"}},
			Example: "abg wait t1 --selector .results --timeout 5000",
		},
	}
}
