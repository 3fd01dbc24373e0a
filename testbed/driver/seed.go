package driver

import (
	"cmp"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"
)

// Seeded is the same on every run, unless ABG_TEST_SEED asks for other cases.
func Seeded(t testing.TB) *rand.Rand {
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("ABG_TEST_SEED"), "1"), 10, 64)
	Check(t, err)
	return rand.New(rand.NewPCG(seed, 0))
}
