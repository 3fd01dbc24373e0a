package cloud_test

import (
	"net/http"
	"strings"
	"testing"

	"abg/testbed/cloud/team"
	. "abg/testbed/driver"
)

const invitationIn = `id="invitation"[^>]*>([^<]+)`

func localAccounts(t *testing.T, w world) {
	w.Visitor(t).Post(w.AdminLink, "name", "second", "password", team.Password, "again", team.Password).Is(http.StatusNotFound)

	w.admin.Post("/members/invite", "name", "<b>").Is(http.StatusBadRequest)
	link := w.admin.Post("/members/invite", "name", " Local ").Is(http.StatusOK).Find(invitationIn)
	w.admin.Post("/members/invite", "name", "local").Is(http.StatusConflict)
	v := w.Visitor(t)
	v.Post("/sign-in", "name", "local").Is(http.StatusUnauthorized)
	Contains(t, v.Post(link, "password", "short", "again", "short").Is(http.StatusBadRequest).Text, "at least 12")
	Contains(t, v.Post(link, "password", team.Password, "again", "another").Is(http.StatusBadRequest).Text, "differ")
	session := v.Post(link, "password", team.Password, "again", team.Password).Is(http.StatusSeeOther).Header.Get("Set-Cookie")
	Contains(t, session, "HttpOnly", "SameSite=Lax")
	w.Visitor(t).Get(link).Is(http.StatusNotFound)

	elsewhere := w.Visitor(t)
	for next, want := range map[string]string{"/clients?a=b": "/clients?a=b", "//other.test": "/", `/\other.test`: "/", "https://other.test/": "/", "/\t/other.test": "/"} {
		Equal(t, elsewhere.Post("/sign-in", "name", "LOCAL", "password", team.Password, "next", next).Next(), w.Origin+want)
	}
	const changed = "another long password"
	v.Post("/account", "current", "wrong", "password", changed, "again", changed).Is(http.StatusBadRequest)
	earlier := w.Allow(v, "Allowed with the old password", "read")
	earlier.Run("tabs").OK()
	v.Post("/account", "current", team.Password, "password", changed, "again", changed).Is(http.StatusSeeOther)
	Contains(t, earlier.Run("tabs").Err.Error(), "Unauthorized")
	Contains(t, elsewhere.Get("/clients").Next(), "/sign-in?next=%2Fclients")

	// An admin who takes an account over gets none of its tabs.
	browser, client := v.Simulate("Laptop", "Inbox", mail), w.Allow(v, "Helper", "write")
	link = w.admin.Post("/members/change", "id", idOf(w.admin, "/members", "local"), "change", "reset").Find(invitationIn)
	<-browser.Gone
	Contains(t, client.Run("tabs").Err.Error(), "Unauthorized")
	v.Get("/shares").Is(http.StatusSeeOther)
	v.Post(link, "password", team.Password, "again", team.Password).Is(http.StatusSeeOther)
	Equal(t, w.Allow(v, "Helper", "write").Run("tabs").OK(), "[]")

	cookie, _, _ := strings.Cut(v.Post("/sign-in", "name", "local", "password", team.Password).Header.Get("Set-Cookie"), ";")
	v.Post("/sign-out").Is(http.StatusSeeOther)
	w.Visitor(t).Send("GET", "/shares", nil, "Cookie", cookie).Is(http.StatusSeeOther)
}

func providerAccounts(t *testing.T, w world) {
	v := w.Member(t, "provided")
	Contains(t, v.Get("/account").Is(http.StatusOK).Text, "provided@team.test", "a member")
	for _, email := range []string{"someone@other.test", "someone@notteam.test", "unverified@team.test"} {
		outsider := w.Visitor(t)
		Contains(t, outsider.Get(outsider.AtProvider(email)).Is(http.StatusForbidden).Text, "no verified email address")
	}

	first, second := w.Visitor(t), w.Visitor(t)
	back := first.AtProvider("provided@team.test")
	second.Get(back).Is(http.StatusBadRequest)
	first.Get(back).Is(http.StatusSeeOther)
	first.Get(back).Is(http.StatusNotFound)

	w.admin.Post("/members/invite", "name", "twin@team.test").Is(http.StatusOK)
	second.Get(second.AtProvider("twin@team.test")).Is(http.StatusConflict)

	change := func(what string) team.Response {
		return w.admin.Post("/members/change", "id", idOf(w.admin, "/members", "provided@team.test"), "change", what)
	}
	change("promote").Is(http.StatusSeeOther)
	v.Post("/members/change", "id", idOf(w.admin, "/members", "provided@team.test"), "change", "demote").Is(http.StatusForbidden)
	change("demote").Is(http.StatusSeeOther)
	v.Get("/members").Is(http.StatusForbidden)
	change("suspend").Is(http.StatusSeeOther)
	v.Get("/shares").Is(http.StatusSeeOther)
	Contains(t, v.Get(v.AtProvider("provided@team.test")).Is(http.StatusForbidden).Text, "suspended")
	change("restore").Is(http.StatusSeeOther)
	w.Member(t, "provided").Get("/shares").Is(http.StatusOK)
}

func TestWithoutADomainAnAdminLetsANewcomerIn(t *testing.T) {
	t.Parallel()
	service := team.NewService(t, team.Options{Provider: true, Admission: []string{}})
	admin, v := service.Admin(t), service.Visitor(t)
	Contains(t, v.Get(v.AtProvider("new@team.test")).Is(http.StatusForbidden).Text, "Ask an admin")
	v.Get("/shares").Is(http.StatusSeeOther)
	admin.Post("/members/change", "id", idOf(admin, "/members", "new@team.test"), "change", "restore").Is(http.StatusSeeOther)
	service.Member(t, "new").Get("/shares").Is(http.StatusOK)

	team.NewService(t, team.Options{Provider: true, Admission: []string{"--oidc-admit-all"}}).Member(t, "new").Get("/shares").Is(http.StatusOK)
}

func signInLimits(t *testing.T, w world) {
	limited := func(what string, try func() team.Response) {
		t.Helper()
		for range 1000 {
			if response := try(); response.StatusCode == http.StatusTooManyRequests && response.Header.Get("Retry-After") != "" {
				return
			}
		}
		t.Errorf("%s is not limited", what)
	}
	limited("one name from many addresses", func() team.Response { return w.Visitor(t).Post("/sign-in", "name", "guessed", "password", "a guess") })
	v := w.Visitor(t)
	limited("a link", func() team.Response { return v.Get("/invitation?link=guess") })
	v.Post("/sign-in", "name", "admin", "password", team.Password).Is(http.StatusTooManyRequests)
	limited("the token route", func() team.Response { return v.Post("/oauth/token", "grant_type", "refresh_token") })
	limited("registration", func() team.Response { return v.Post("/oauth/register") })
	w.Visitor(t).Post("/sign-in", "name", "admin", "password", team.Password).Is(http.StatusSeeOther)
	Lacks(t, w.admin.Get("/audit/export").Text, "guessed", "a guess")
}
