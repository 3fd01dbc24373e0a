package ops

import (
	"encoding/json"

	"abg/adapters"
	"abg/adapters/fault"
)

const (
	maxFileBytes = 256 << 20
	maxFiles     = 100
	// MaxSteps bounds a batch and a flow.
	MaxSteps = 200
)

// reshape gives a decoded JSON value its Go type.
func reshape[T any](value any) (shaped T, ok bool) {
	data, err := json.Marshal(value)
	return shaped, err == nil && json.Unmarshal(data, &shaped) == nil
}

func convertFiles(value any) ([]adapters.File, error) {
	files, ok := reshape[[]adapters.File](value)
	if !ok || len(files) == 0 {
		return nil, invalid("The files must be a list of `name`, `type` and `size`.")
	}
	if len(files) > maxFiles {
		return nil, fault.New(fault.TooLarge, "There are %d files; the limit is %d.", len(files), maxFiles)
	}
	for _, file := range files {
		if file.Size <= 0 {
			return nil, invalid("%.200s is empty.", file.Name).WithHint("Check the step that was to write it.")
		}
		if file.Size > maxFileBytes {
			return nil, fault.New(fault.TooLarge, "%.200s is over the limit of %d MiB for a file.", file.Name, maxFileBytes>>20)
		}
	}
	return files, nil
}

// convertSteps checks every step, so that a batch with a mistake in it runs none.
func convertSteps(value any) ([]Step, error) {
	steps, ok := reshape[[]Step](value)
	if !ok || len(steps) == 0 {
		return nil, invalid("A batch needs at least one step.")
	}
	if len(steps) > MaxSteps {
		return nil, fault.New(fault.TooLarge, "The batch has %d steps; the limit is %d.", len(steps), MaxSteps)
	}
	for i, step := range steps {
		op := Find(step.Op)
		if op == nil || op.Local || op.Composite || op.Name == "batch" {
			return nil, AtStep(i, invalid("`%.64s` cannot be part of a batch.", step.Op))
		}
		var err error
		if steps[i].Params, err = op.Validate(step.Params); err != nil {
			return nil, AtStep(i, err)
		}
	}
	return steps, nil
}

// AtStep names the step of a batch that a failure belongs to.
func AtStep(index int, err error) *fault.Error {
	failure := *fault.From(err)
	failure.Step = index + 1
	failure.Message = fault.New(failure.Code, "Step %d: %s", failure.Step, failure.Message).Message
	return &failure
}
