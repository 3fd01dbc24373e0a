// Command abg-cloud is the service that lets hosted AI clients use the tabs that a team's members share.
package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"abg/cli/internal/kinds"
	"abg/cli/internal/mcpserver"
	"abg/cloud"
	"abg/gateway/ops"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends it at once.
	// The OAuth library would warn of every bad request, with which a stranger could fill the log.
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError})))
	// Each collection walks every link, and delays the commands that run meanwhile.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(250)
	}
	root := &cobra.Command{
		Use: "abg-cloud", Short: "The service that lets hosted AI clients use the tabs that a team's members share",
		Version: ops.Version, SilenceErrors: true, SilenceUsage: true, CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.AddCommand(serveCommand(), adminLinkCommand())
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "abg-cloud:", err)
		os.Exit(1)
	}
}

func serveCommand() *cobra.Command {
	config := &cloud.Config{Adapters: kinds.OnDesktop, MCP: mcpserver.Hosted()}
	cmd := newCommand("serve", "Run one instance of the service", config, cloud.Serve, "listen")
	cmd.Example = "  abg-cloud serve --listen 127.0.0.1:8080 --data /var/lib/abg-cloud"
	flags := cmd.Flags()
	flags.StringVar(&config.NATS, "nats", "", "NATS servers' `URLS`, separated by commas, in place of the embedded one; or ABG_CLOUD_NATS")
	flags.StringVar(&config.TLSCert, "tls-cert", "", "a PEM `FILE` with the certificate chain, to serve HTTPS")
	flags.StringVar(&config.TLSKey, "tls-key", "", "a PEM `FILE` with its key")
	flags.StringSliceVar(&config.TrustedProxies, "trusted-proxy", nil, "an address or `NETWORK` whose X-Forwarded-For is believed")
	flags.StringVar(&config.Provider.Issuer, "oidc-issuer", "", "the `URL` of the team's OIDC provider")
	flags.StringVar(&config.Provider.ClientID, "oidc-client-id", "", "the service's `ID` there; its secret comes from ABG_CLOUD_OIDC_SECRET")
	flags.StringSliceVar(&config.Provider.Domains, "oidc-domain", nil, "admit only people with a verified email address in this `DOMAIN`")
	flags.BoolVar(&config.Provider.AdmitAll, "oidc-admit-all", false, "without --oidc-domain, admit whoever the provider signs in, and ask no admin")
	return cmd
}

func adminLinkCommand() *cobra.Command {
	return newCommand("admin-link", "Print a one-time link that creates another admin", &cloud.Config{}, cloud.AdminLink, "public-url")
}

func newCommand(name, summary string, config *cloud.Config, run func(context.Context, cloud.Config) error, required string) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: summary, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		// Addresses can hold passwords, which other programs can see on a command line.
		config.Database, config.NATS = cmp.Or(config.Database, setting("ABG_CLOUD_DATABASE")), cmp.Or(config.NATS, setting("ABG_CLOUD_NATS"))
		config.Provider.ClientSecret = setting("ABG_CLOUD_OIDC_SECRET")
		config.Out, config.Log = os.Stdout, slog.New(slog.NewTextHandler(os.Stderr, nil))
		return run(cmd.Context(), *config)
	}}
	flags := cmd.Flags()
	flags.SortFlags = false
	if required == "listen" {
		flags.StringVar(&config.Listen, "listen", "", "the `ADDR` to listen on, such as 127.0.0.1:8080")
	}
	flags.StringVar(&config.DataDir, "data", "", "this instance's own folder, `DIR`")
	flags.StringVar(&config.PublicURL, "public-url", "", "the `URL` at which members and clients reach the service")
	flags.StringVar(&config.Database, "database", "", "a postgres:// `URL`, in place of SQLite; or ABG_CLOUD_DATABASE")
	cobra.CheckErr(cmp.Or(cmd.MarkFlagRequired("data"), cmd.MarkFlagRequired(required)))
	return cmd
}

// setting drops the line ending that a file of variables from Windows leaves.
func setting(name string) string { return strings.TrimSpace(os.Getenv(name)) }
