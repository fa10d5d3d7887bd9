package hosted

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics are what /metrics shows. Every label value is a word of ours, never one of a caller's or a page's.
type metrics struct {
	handler  http.Handler
	requests *prometheus.CounterVec
	calls    *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
	refusals *prometheus.CounterVec
	payments prometheus.Counter
}

func newMetrics(s *Server) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(prometheus.WrapRegistererWithPrefix("fetchproof_", registry))
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	gauge := func(name, help string, value func() float64) {
		with.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, value)
	}
	gauge("calls_in_flight", "Tool calls in progress.", func() float64 { return float64(s.work.Usage().Calls) })
	gauge("transfer_bytes", "Bytes of requests, pages and replies on their way.", func() float64 { return float64(s.work.Usage().Bytes) })
	gauge("analysis_bytes", "Memory set aside for pages being analysed.", func() float64 { return float64(s.work.Usage().Analysis) })
	if s.shared != nil {
		gauge("redis_up", "1 if Redis answered when it was last asked.", func() float64 {
			if s.shared.Up() {
				return 1
			}
			return 0
		})
	}
	with.NewCounterFunc(prometheus.CounterOpts{Name: "log_lines_dropped_total", Help: "Log lines that nobody read in time."},
		func() float64 { return float64(s.logs.dropped.Load()) })
	return &metrics{
		handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}),
		requests: counter("http_requests_total", "HTTP requests answered.", "route", "status"),
		calls:    counter("calls_total", "Tool calls, by outcome: ok or an error code.", "tool", "outcome"),
		refusals: counter("refusals_total", "Calls refused by a limit.", "limit"),
		payments: with.NewCounter(prometheus.CounterOpts{Name: "payments_total", Help: "Payments settled."}),
		seconds: with.NewHistogramVec(prometheus.HistogramOpts{Name: "call_seconds", Help: "How long tool calls took.",
			Buckets: []float64{.01, .03, .1, .3, 1, 3, 10, 20, 45}}, []string{"tool"}),
	}
}
