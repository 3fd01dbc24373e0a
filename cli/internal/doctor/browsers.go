package doctor

import (
	"fmt"
	"slices"
	"strings"

	"abg/adapters/fault"
	"abg/gateway/ops"
)

// rewrite stops the Gateway first, because one that has outlived an update writes its own old extension.
const rewrite = "Run `abg stop` and `abg setup`, and reload the extension in the browser."

// checkBrowser asks for one browser of any kind.
func checkBrowser(survey Survey, gateway gateway) Check {
	var programs []string
	for _, browser := range survey.Browsers {
		if browser.Failure == nil {
			programs = append(programs, browser.Program)
		}
	}
	switch {
	case len(survey.Browsers) == 0:
		return Skipped.saying("Only abgd can look for a browser.")
	case len(programs) > 0:
		return OK.saying("Found %s.", strings.Join(programs, " and "))
	case len(gateway.Extensions) > 0: // Only `abg launch` has to find it.
		return Warn.because(survey.Browsers[0].Failure)
	}
	return Fail.because(survey.Browsers[0].Failure)
}

func checkExtension(browser Browser, keyFailure *fault.Error, gateway gateway) Check {
	extension := browser.Extension
	inUse := slices.ContainsFunc(gateway.Extensions, func(other connected) bool { return other.Browser == browser.Kind })
	switch {
	case extension.Failure != nil:
		return Fail.because(extension.Failure)
	case keyFailure != nil:
		return Fail.because(keyFailure)
	case !extension.Written && inUse:
		return Skipped.saying("`abg setup` has not written it, and the browser that is connected has a copy of its own.")
	case !extension.Written:
		return Fail.saying("The extension has not been written to %s.", extension.Dir).withFix("Run `abg setup`, and load the folder that it names.")
	case !extension.Current:
		return Fail.saying("The extension in %s is out of date or was changed.", extension.Dir).withFix(rewrite)
	case extension.Port != gateway.Port:
		return Fail.saying("The extension in %s dials port %d, and the Gateway's is %d.", extension.Dir, extension.Port, gateway.Port).
			withFix(fmt.Sprintf("Set ABG_PORT to %d and run `abg stop`. Or run `abg setup`, and reload the extension in the browser.", extension.Port))
	case !extension.HasKey:
		return Fail.saying("The extension in %s has another link key than the Gateway.", extension.Dir).withFix(rewrite)
	}
	return OK.saying("The extension in %s is up to date, and has the Gateway's port and key.", extension.Dir)
}

func checkConnection(gateway gateway) Check {
	if !gateway.Running {
		return Skipped.saying("Only a running Gateway knows which browsers connect. Run `abg start` to have that checked.")
	}
	var names []string
	for _, browser := range gateway.Extensions {
		name := fmt.Sprintf("%s %q", browser.Browser, browser.Label)
		if browser.Version != ops.Version {
			return Fail.saying("The extension in %s is version %s, and abg is %s.", name, browser.Version, ops.Version).withFix(rewrite)
		}
		names = append(names, name)
	}
	if len(names) == 0 {
		return Fail.saying("No browser is connected.").withFix("Open the extension's popup, which connects or says why it cannot. " +
			"If the browser has no such extension, run `abg setup`. For an isolated browser, run `abg launch`.")
	}
	return OK.saying("Connected: %s.", strings.Join(names, ", "))
}
