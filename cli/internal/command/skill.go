package command

import (
	"encoding/json"

	"abg/cli/internal/skills"
	"abg/gateway/ops"
)

func (c call) showSkill() (json.RawMessage, error) {
	name := c.params.String("name")
	text, err := skills.Text(name)
	return marshal(map[string]any{"name": name, "version": ops.Version, "text": text}), err
}

func (c call) installSkills() (result json.RawMessage, err error) {
	names, folders := ops.SkillNames(), []string{c.params.String("dir")}
	if c.params.Has("name") {
		names = []string{c.params.String("name")}
	}
	if !c.params.Has("dir") {
		if folders, err = skills.Folders(c.params.List("agent"), c.params.Bool("project")); err != nil {
			return nil, err
		}
	}
	installed, err := skills.Install(names, folders, c.params.Bool("force"))
	return marshal(map[string]any{"ok": true, "version": ops.Version, "skills": installed}), err
}
