package doctor

import "abg/gateway/local"

func checkPermissions(home local.Home) Check {
	return Skipped.saying("Access lists are not checked. %s has that of the folder that it is in.", home.Dir)
}
