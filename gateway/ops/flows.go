package ops

func flowOps() []Op {
	return []Op{
		{
			Name: "record flow", Summary: "Record the commands that are sent to a tab, until Ctrl+C", Class: Read, Tab: Required, Local: true, Endless: true,
			Notes: "`abg record TAB --out FILE` is the same. The file is saved after each command that succeeds. Refs become selectors, " +
				"and what is typed into a secret field becomes `{{secret.NAME}}`. Gives `path`, `steps`, `secrets`, and as `ended` " +
				"why it stopped, which may be that the share ended.",
			Params: []Param{savedAt(), force()}, Main: []string{"path"},
			Example: "abg record flow t1 --out login.json",
		},
		{
			Name: "replay", Summary: "Run a flow under one approval", Class: Read, Tab: Optional, Composite: true,
			Notes: "Without a tab it takes the one that the flow's `matchUrl` matches. The whole file is checked first, and then it " +
				"runs as a `batch` does. A secret comes from `ABG_SECRET_NAME` or `--secret`, or else is asked for on the terminal. " +
				"`--dry-run` gives the `steps`, `variables` and `secrets` by name, and contacts no browser.",
			Params: []Param{
				{Name: "steps", Kind: Steps, Place: BeforeTab, Placeholder: "FILE", Required: true, Help: "the flow"},
				{Name: "var", Kind: List, Verbatim: true, Client: true, Placeholder: "NAME=VALUE", Help: "a variable's value; repeat it for several"},
				{Name: "secret", Kind: List, Verbatim: true, Client: true, Placeholder: "NAME=VALUE", Help: "a secret's value, which other programs can see on a command line"},
				{Name: "dryRun", Kind: Bool, Client: true, Help: "check the flow, and run nothing"},
			},
			Main: []string{"results", "steps"}, Example: "abg replay login.json t1 --var user=ada",
		},
		{
			Name: "mcp-server", Summary: "Serve MCP over standard input and output", Class: Read, Local: true, Endless: true, Client: true,
			Notes: "Its one tool, `abg_cli`, takes a command's arguments and answers as the command does. File arguments stay inside " +
				"the working folder, the temporary folder and each `--root`. Commands that never end or that change the installation are refused.",
			Params:  []Param{{Name: "root", Kind: List, Verbatim: true, Client: true, Placeholder: "FOLDER", Help: "also allow files in this folder; repeat it for several"}},
			Example: "abg mcp-server --root ~/Downloads",
		},
	}
}
