import assert from "node:assert/strict";
import { test } from "node:test";
import { scrubPdf } from "../platform/chrome/pdf-strings";
import { isCardNumber } from "../src/shared/redaction/cards";
import { KnownSecrets } from "../src/shared/redaction/known-secrets";
import { countMarks } from "../src/shared/redaction/marks";
import { Scrubber } from "../src/shared/redaction/scrubber";
import { Tally } from "../src/shared/redaction/tally";

const token = "q7Zp3kR9xW2mB8vT5nL4";
const hex = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b";
const jwt = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0NSJ9.c2lnbmF0dXJl";
const page = new Scrubber(new KnownSecrets([`Tr0ub4 &"dor`]), "page");
const traffic = new Scrubber(new KnownSecrets(), "traffic");

// What is between « and » has to go, and all the rest to stay.
const onPages = [
  `https://a.test/cb#access_token=«${token}»&token_type=bearer&expires_in=3600`,
  "/reset?token=«abc»&page=2",
  "/reset?token=«a,b(c)»",
  "?user%5Bpassword%5D=«hunter»&user%5Bname%5D=ada",
  `/cb?code=«${token}»&state=«af0ifjsldkj»`,
  "/verify?code=«481516»",
  "/pay?cc=«5555555555554444»&id=5555555555554444",
  "token = getUserIdByName; password = myNewPwdValue; nonce = base64ToUint8Array",
  "/join?code=«SplxlOBeZQQYbYSWx» /failed?code=invalid_request",
  "/post.php?post=7&amp;action=trash&amp;_wpnonce=«3f9a1c07be»",
  `/login?next=%2Freset%3Ftoken%3D«${token}»%26lang%3Den`,
  `/file?X-Amz-Signature=«${hex}»&X-Amz-Expires=60`,
  `/download?t=«${hex}»`,
  `/password/reset/«${hex}»?lang=en`,
  `/reset/MQ/«${token}»/`,
  `/app;jsessionid=«${hex}»`,
  `Open https://a.test/in?api_key=«${token}». Then [this](https://a.test/?token=«${token}»)**`,
  `{"url":"https:\\/\\/a.test\\/?a=1\\u0026token=«${token}»"}`,
  `window.config = {csrfToken: '«${token}»', theme: 'dark'}`,
  `API_KEY=«${token}»\nDEBUG=1`,
  `Authorization: Bearer «${token}»`,
  `postgres://«app:s3cret»@db.test/app`,
  `<meta name="csrf-token" content="«${token}»">`,
  `Your token is «ghp_${token}${token}» and «${jwt}»`,
  "Card «4111 1111 1111 »1111, or «37828224631»0005.",
  '«Tr0ub4 &amp;&quot;dor» «Tr0ub4+%26%22dor» «Tr0ub4 \\u0026\\"dor»',
  "/issues?state=open&type=all&sort=latest&q=token&labels=12",
  "/browse?key=PROJ-1234&code=US&ticket=48151&status_code=404&pageToken=CAESBggAEAo2",
  `/repo/commit/${hex}?id=${hex}&sha=${hex}`,
  `/password-manager/blob/${hex}/README.md`,
  "/order?id=550e8400-e29b-41d4-a716-446655440000&utm_campaign=spring-sale-2026-newsletter-second-wave",
  "ssh://git@host.test/a.git and https://user:<password>@host.test",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: It is a program's text.
  "fetch(`/api?token=${token}`); fetch('/api?token=' + token); curl '?api_key=YOUR_API_KEY&token=$TOKEN'",
  "const token = getAccessTokenFromLocalStore; login(password=password); secret = utf8ToBase64String(x)",
  `{"password": "Password", "session": "2026-01-15T10:30:00Z"}\n#token=commented`,
  "Session: morning. The token has expired. Bearer certificates. Basic information",
  "Order 4111111111111112, 0.4111111111111111, /item/4111111111111111, IMEI 356938035643809",
];

const inTraffic = [
  `{"refresh_token":"«abc»","token_type":"bearer","n":1}`,
  "grant_type=password&password=«hunter»&scope=all",
  `token: «t0k3n-four» Bearer «t0k3n-two-two» Authorization: Basic «t0k3nFive=»`,
  `{body: "{\\"access_token\\":\\"«t0k3n6»\\"}"}`,
  `<input type=hidden name=csrf_token value=«abc123»><input type=hidden name=mfa_status value=enabled>`,
  `{"sid":"«a1b2c3»","otp":"«483920»","cvc":"«737»","pass":"«hunter»","authCode":"«a1b2»","side":"left","compass":"north"}`,
  `{"access":"«${jwt}»"}`,
  "the token has expired",
];

for (const [scrubber, examples] of [
  [page, onPages],
  [traffic, inTraffic],
]) {
  for (const example of examples) {
    test(example, () => {
      const text = example.replace(/[«»]/g, "");
      const scrubbed = scrubber.text(text);
      assert.equal(scrubbed.replace(/REDACTED|••••••/g, "«»"), example.replace(/«.*?»/g, "«»"));
      assert.equal(scrubber.text(scrubbed), scrubbed);
      assert.equal(countMarks(text), 0);
      assert.ok(countMarks(scrubbed) >= example.split("«").length - 1);
    });
  }
}

test("what is revealed still has no password", () => {
  const revealed = new Scrubber(new KnownSecrets(["hunter2!"]), "revealed");
  assert.equal(revealed.text(`?token=${token}&pw=hunter2%21`), `?token=${token}&pw=••••••`);
});

test("the tally has the kinds that were masked since", () => {
  const tally = new Tally();
  const scrubber = new Scrubber(new KnownSecrets(["hunter2"]), "page", tally);
  scrubber.text("hunter2");
  const masked = tally.fromNow();
  assert.ok(scrubber.masks("hunter2"));
  assert.equal(masked(), undefined);
  scrubber.text("/a?token=abc");
  assert.deepEqual(masked(), ["credential"]);
});

test("the stars that stand for a saved password are no secret", () => {
  assert.deepEqual(new KnownSecrets(["********", "••••••••"]).all, []);
});

test("a file's name is known by a password's letters", () => {
  const known = new KnownSecrets(["ab:Cd/ef?gh"]);
  assert.ok(["export-ab_Cd_ef_gh.txt", "abcdefgh", "x ab-cd-ef.csv"].every((name) => known.areInName(name)));
  assert.ok(!known.areInName("about.txt"));
});

test("card numbers", () => {
  assert.ok(
    ["4111-1111-1111-1111", "５５５５５５５５５５５５４４４４", "3530111333300000", "3782 822463 10005"].every(
      isCardNumber,
    ),
  );
  assert.ok(!["4111111111111112", "0000000000000000", "4111", "DE89370400440532013000"].some(isCardNumber));
});

test("the word that people write is no mark", () => {
  assert.equal(countMarks("Name: REDACTED. The rest was [REDACTED], • like • this."), 0);
  for (const text of [
    "?q=%E2%80%A2%E2%80%A2%E2%80%A2%E2%80%A2%E2%80%A2%E2%80%A2",
    "To [redacted email]",
    "https://a.test/x/REDACTED",
  ])
    assert.equal(countMarks(text), 1);
});

test("a PDF keeps its length", () => {
  const pdf = `\xff/URI (https://a.test/\\(1\\)?token=${token})>> /URI (/?sig=abc)/Title (Plain)`;
  const scrubbed = atob(scrubPdf(btoa(pdf), page));
  assert.equal(scrubbed.length, pdf.length);
  assert.equal(
    scrubbed.replace(/ +/g, " "),
    "\xff/URI (https://a.test/\\(1\\)?token=REDACTED) >> /URI () /Title (Plain)",
  );
});

test("a credential of many megabytes is masked like any other", () => {
  const long = token.repeat(500_000);
  for (const start of ['token:"', "ghp_", "Bearer ", "Basic ", "/reset/", "PRIVATE KEY-----\n"])
    assert.ok(traffic.text(start + long).length < 40, start);
});
