package cloud

import (
	"net/http"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"abg/adapters/fault"
	"abg/cloud/internal/limit"
	"abg/cloud/internal/relay"
	"abg/gateway/audit"
	"abg/gateway/ops"
)

// metrics name no member, client or site.
type metrics struct {
	handler  http.Handler
	commands *prometheus.CounterVec
	seconds  prometheus.Histogram
}

func newMetrics(r *relay.Relay) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "abg_cloud_browsers", Help: "Browsers that are linked to this instance."},
		func() float64 { return float64(r.Links()) })
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "abg_cloud_running_commands", Help: "Commands that are running on those browsers."},
		func() float64 { return float64(r.Errands()) })
	return &metrics{
		handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		commands: with.NewCounterVec(prometheus.CounterOpts{
			Name: "abg_cloud_commands_total", Help: "Commands that clients gave this instance.",
		}, []string{"op", "outcome"}),
		seconds: with.NewHistogram(prometheus.HistogramOpts{
			Name: "abg_cloud_command_seconds", Help: "How long they took, with the browser's time and the user's.",
			Buckets: prometheus.ExponentialBuckets(0.001, 3, 11),
		}),
	}
}

// ServeHTTP does not tell the public how large a team is, and when it works.
func (m *metrics) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !limit.IsInside(r) {
		http.Error(w, "Metrics are served only to the service's own machine and to private networks.", http.StatusForbidden)
		return
	}
	m.handler.ServeHTTP(w, r)
}

// observe takes only known words as labels, since a client chooses the operation and a browser the error.
func (m *metrics) observe(op string, err error, took time.Duration) {
	if ops.Find(op) == nil {
		op = "unknown"
	}
	outcome := audit.OK
	if err != nil {
		if outcome = string(fault.From(err).Code); !slices.Contains(fault.Internal.Enum(), fault.Code(outcome)) {
			outcome = "unknown"
		}
	}
	m.commands.WithLabelValues(op, outcome).Inc()
	m.seconds.Observe(took.Seconds())
}
