// The synonyms that let a question find an earlier decision that used other words.
//
// Each line holds words that software projects use for one thing, or around one subject. A word can be on several
// lines, and a phrase such as "sign in" is written `signin`. The index names a line by its offset in this text, so
// after any change, raise `ENTRY_FORMAT` in index/manifest.ts.
export const SYNONYMS = `
delete remove erase drop purge prune cleanup discard wipe scrub strip destroy clear evict truncate forget vanish
keep retain retention preserve persist archive remain stay survive
save store persist record autosave write
create add insert generate issue provision
edit change update modify amend correct overwrite alter adjust revise rewrite editable immutable readonly
replace swap substitute supersede overwrite override
rename name naming label title slug wording
copy clone duplicate mirror replicate replica
move transfer migrate relocate reassign handover
merge combine join union consolidate unify together stack
split separate divide partition shard isolate apart extract partial several individually
duplicate dedupe deduplicate identical idempotent idempotency twice double repeat unique same
undo revert rollback restore recover reverse reopen trash recycle
cancel cancellation abort calloff withdraw void terminate revoke
start begin launch boot startup initial first initialize
stop end finish halt shutdown close terminate kill quit exit
pause suspend freeze hold disable deactivate lapse turnoff
enable activate turnon resume reactivate
block refuse reject deny forbid prevent disallow ban prohibit decline restrict stop
allow permit accept let tolerate
require mandatory force enforce optional compulsory voluntary obligatory skippable must
skip ignore omit exclude bypass suppress mute filter leaveout exempt
automatic automatically auto manual manually hand automate unattended human
approve approval review signoff moderate moderation vet authorize countersign pending
confirm confirmation prompt dialog modal acknowledge popup ask
warn warning caution banner notice flag
validate validation verify verification check sanitize invalid malformed valid
show display visible hide appear reveal expose see view render visibility conceal disappear
send deliver dispatch transmit emit forward goout
fetch load retrieve pull prefetch preload lazy eager download
share sharing public private invite collaborator external publish
publish draft unpublished release golive preview
assign assignee owner ownership responsible route allocate
sync synchronize synchronise reconcile reconciliation drift mismatch diverge differ disagree
truth authoritative canonical master wins precedence
default fallback preset initial degrade missing
empty blank null missing absent none undefined unknown unset
count total sum aggregate tally subtotal calculate compute
round rounding ceil floor precision decimal float fraction digit
convert conversion normalize normalise transform canonical format
sort order rank ranking ordering priority alphabetical newest oldest fifo relevance
search lookup find fuzzy autocomplete typo typeahead elasticsearch trigram fulltext suggestion
pagination paginate paging page cursor offset keyset scroll infinite
batch bulk chunk mass digest bundle
limit max maximum cap quota threshold largest ceiling bound unlimited exceed allowance budget
minimum min least smallest floor shortest
size large big huge small bytes kb mb gb megabyte gigabyte oversized
length duration long short longer shorter characters
throttle rate burst hammer 429 ratelimit flood brute lockout backpressure
expire expiry expiration ttl timeout lifetime stale idle inactivity inactive deadline cutoff lapse age abandoned
delay wait postpone defer later grace debounce cooldown late overdue
immediately instant instantly straight away synchronous inline upfront
ahead advance early earlier before future upcoming horizon prior beforehand
often frequency interval periodic cadence every hourly daily nightly weekly monthly recurring schedule
forever indefinitely permanent permanently endless unlimited
old legacy outdated obsolete historical existing previous past
second minute hour quarter
day week fortnight night overnight tomorrow yesterday
month year annual yearly monthly decade quarterly
date datetime timestamp timestamptz calendar iso epoch
timezone zone utc dst daylight offset timestamptz midnight clock
weekend holiday weekday sunday monday saturday friday
1 one single once
2 two both pair twice
3 three third
4 four
5 five
6 six
7 seven week
8 eight
10 ten
12 twelve dozen
14 fourteen fortnight
15 fifteen
30 thirty month
90 ninety quarter
retry rerun backoff attempt resend again requeue redeliver giveup jitter
error failure fail exception crash panic throw broken bad fault 500
outage down unavailable unreachable downtime offline breaker failover degraded 503
corrupt damaged torn checksum integrity malformed unparseable poison
bug defect regression hotfix fix patch
transaction atomic rollback commit consistency consistent partial
concurrent concurrency race lock conflict simultaneous clash collision optimistic mutex contention overlap
parallel thread sequential serial pool worker concurrency async
slow latency performance fast speed quick lag sluggish throughput benchmark p95 p99
memory ram heap oom leak cpu allocation
scale scaling autoscale capacity replica instance traffic load
cost expensive cheap budget spend
cache caching redis cdn memoize invalidate invalidation memcached etag stale recompute
queue job worker cron background scheduler async task celery sidekiq
broker kafka rabbitmq sqs pubsub bus event topic consumer outbox nats
realtime live websocket socket sse poll polling stream push refresh
offline connection network connectivity disconnect reconnect wifi signal online
database db postgres postgresql mysql sql sqlite table mongodb dynamodb row
schema migration column migrate backfill ddl
orm prisma sqlalchemy hibernate drizzle knex query sql raw
field column attribute property metadata jsonb
id identifier uuid ulid serial sequence sequential increment autoincrement bigint numbering gap counter primary
storage bucket s3 blob disk filesystem volume gcs
backup dump restore snapshot recovery disaster
compress compression gzip zip zstd brotli minify
encoding utf8 unicode charset ascii emoji accent
case lowercase uppercase insensitive capital casing
import export csv spreadsheet excel xlsx feed ingest importer
format json yaml xml toml protobuf serialize serialization parse parser payload
upload attachment attach file document download scan
image photo picture thumbnail avatar jpeg png webp resize exif svg
video audio recording media transcode playback camera microphone
pdf print printer printout letter document paper
markdown html wysiwyg richtext editor formatting
login signin signon auth authenticate authentication credential password passwordless passkey magic
logout signout logoff session cookie jwt token remember
sso saml oidc oauth okta ldap identity google social
signup register registration enrol enroll enrolment onboarding invite invitation
password passphrase bcrypt argon2 hash reset forgot guessing lockout
mfa 2fa totp otp factor authenticator webauthn
permission role access privilege authorize authorization rbac acl scope grant restricted entitled rights
impersonate impersonation behalf proxy delegate masquerade
user customer account member shopper visitor client person people buyer subscriber
guest anonymous unauthenticated signout visitor
staff employee admin administrator operator support helpdesk internal backoffice desk reception
manager supervisor owner admin lead superuser
child minor teenager parent guardian age adult underage family
tenant organization organisation org workspace company team multitenant isolation
secret key token vault credential kms env keychain
rotate rotation renew renewal refresh reissue extend
encrypt encryption ciphertext plaintext decrypt aes cipher unencrypted
tls ssl https certificate cert mtls
signature signing hmac tamper checksum
security vulnerability cve exploit attack xss csrf injection pentest
cors origin csp iframe embed domain subdomain
allowlist whitelist blocklist blacklist denylist firewall ip vpn
virus malware antivirus clamav infected quarantine malicious
bot spam captcha abuse fraud scraper crawler fake suspicious
privacy gdpr pii personal sensitive confidential erasure forgotten
anonymise anonymize redact mask scrub pseudonymise obfuscate strip synthetic
consent optin optout unsubscribe cookie marketing newsletter preference
legal law compliance regulation regulator policy terms contract hipaa pci
audit trail history changelog revision versioned
log logger logging trace debug verbose stdout stderr stacktrace sentry
metric analytics telemetry tracking monitoring usage statistics stats pixel prometheus datadog observability
alert page pager oncall alarm incident escalate escalation pagerduty wake
health healthcheck liveness readiness probe heartbeat uptime ping
report dashboard chart graph figure summary
notify notification remind reminder nudge inform tell announce alert chase
email mail smtp inbox mailer sendgrid ses postmark sender
sms text message push whatsapp twilio slack chat channel
bounce undeliverable undelivered suppression deliverability
comment reply thread mention post review feedback rating
tag label category folder group collection taxonomy
api endpoint route rest graphql grpc rpc handler http
response status code 400 401 403 404 409 422
webhook callback hook event subscriber
url link redirect slug permalink 301 path seo
proxy gateway nginx ingress balancer
version breaking deprecate deprecation legacy compatibility compatible sunset retire semver v1 v2 backwards
deploy deployment release ship rollout canary pipeline rollback promote
staging environment production prod sandbox preview dev
flag toggle switch experiment beta pilot gradual rollout variant
docker container kubernetes k8s helm pod vm serverless lambda
cloud aws gcp azure host hosting hosted managed premises terraform infrastructure
region location country residency eu europe abroad international datacenter
service microservice monolith module monorepo repository repo
build bundle bundler compile compiler webpack vite esbuild toolchain
dependency library package upgrade bump pin lockfile dependabot renovate npm sdk
vendor provider supplier partner thirdparty outsource buy homegrown inhouse
license licence gpl agpl copyleft mit apache proprietary
test spec ci flaky e2e coverage suite unit integration playwright cypress jest pytest
mock stub fake fixture seed simulate testcontainers
lint linter formatter prettier eslint style convention indentation tabs
type typescript strict typed typing mypy annotation
git branch commit squash rebase merge pr trunk
refactor rewrite restructure debt
docs documentation readme openapi manual guide changelog tutorial help
config configuration setting option preference configurable customise customize hardcoded constant env
plugin extension addon integration
cli command terminal shell argument flag subcommand
install installer setup distribute binary
windows linux macos mac platform os
mobile phone tablet ios android app native responsive
browser safari chrome firefox edge polyfill
react vue svelte angular framework frontend component ssr spa
redux zustand state localstorage indexeddb
css tailwind style stylesheet font typography
theme dark light colour color brand branding logo palette
layout sidebar menu navigation tab panel toolbar header footer drawer
button click tap swipe drag gesture hover
keyboard shortcut hotkey keybinding focus
form input field wizard submit dropdown checkbox picker
spinner skeleton loading progress placeholder
toast snackbar banner tooltip badge
animation transition motion
sound volume mute vibrate music
accessibility accessible a11y wcag aria contrast reader
locale language translation translate untranslated i18n localise localize english french german spanish rtl
unit metric imperial kg km miles celsius measurement
address postcode zip street postal city geocode
map gps location coordinates geolocation distance latitude
phone telephone mobile e164 dial
name surname firstname lastname username nickname
gender sex pronoun
money price amount currency cent euro dollar usd eur pricing
fee charge cost surcharge penalty commission free
payment pay paid unpaid charge card stripe paypal checkout capture deposit prepay
invoice bill billing receipt statement dunning overdue
tax vat gross net
refund reverse credit return payback reimburse chargeback dispute
subscription plan trial seat tier premium downgrade upgrade prorate
discount coupon promo promotion voucher sale offer
loyalty reward points bonus
ledger accounting bookkeeping balance payout wallet revenue
cart basket checkout
order purchase buy bought
product item goods catalog catalogue sku listing
stock inventory warehouse oversell backorder soldout
shipping ship shipment delivery parcel carrier courier dispatch postage fulfil fulfilment
reserve reservation hold book booking appointment slot visit availability
waitlist waiting standby queue
meeting event calendar schedule shift roster rota
ticket issue case request complaint
llm model ai prompt embedding inference gpt training
device sensor firmware hardware battery
`;
