package limit

import (
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Proxies are the addresses whose X-Forwarded-For is believed.
type Proxies []netip.Prefix

// IsInside reports whether a request has come only by way of this machine and private networks. It needs no trust in
// X-Forwarded-For, since what a visitor adds there can only count against them.
func IsInside(r *http.Request) bool {
	peer, _, _ := net.SplitHostPort(r.RemoteAddr)
	hops := strings.Split(strings.Join(append([]string{peer}, r.Header.Values("X-Forwarded-For")...), ","), ",")
	// Tailnets and some clusters use the carriers' range.
	carriers := netip.MustParsePrefix("100.64.0.0/10")
	return !slices.ContainsFunc(hops, func(hop string) bool {
		address, _ := netip.ParseAddr(strings.TrimSpace(hop))
		address = address.Unmap()
		return !address.IsLoopback() && !address.IsPrivate() && !carriers.Contains(address)
	})
}

// Visitor is the address that a request came from. An IPv6 one is given as its network, since a host can have all of that.
func (p Proxies) Visitor(r *http.Request) string {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	address := peer.Addr().Unmap()
	// From the right, since a visitor can put anything on the left.
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		before, err := netip.ParseAddr(strings.TrimSpace(hop))
		if err != nil || !slices.ContainsFunc(p, func(proxy netip.Prefix) bool { return proxy.Contains(address) }) {
			break
		}
		address = before.Unmap()
	}
	if network, err := address.Prefix(64); err == nil {
		return network.String()
	}
	return address.String()
}
