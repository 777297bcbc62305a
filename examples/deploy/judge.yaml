# Every setting of the server, for `judge serve --config judge.yaml`. Each is also an option of the
# same name, and an option that is typed wins. Paths are relative to this file.
#
# Apart from `data`, the lines that are in force give the defaults. A line such as "#workers: 2" is
# an example. A change takes a restart.

# The folder for the database. Default: $XDG_DATA_HOME/judge, or ~/.local/share/judge.
data: /var/lib/judge

# ADDR:PORT. 0.0.0.0:8080 lets other machines in; IPv6 is written "[::]:8080"; port 0 takes a free one.
listen: 127.0.0.1:8080

# Serve HTTPS, with a PEM chain that starts with the server's own certificate, and its PEM key,
# which must have no passphrase. Default: plain HTTP.
#tls-cert: fullchain.pem
#tls-key: privkey.pem

# The addresses or ranges of reverse proxies, whose X-Forwarded-For is believed. Default: none.
#trusted-proxy: [127.0.0.1, 10.0.0.0/24]

# text or json. The log goes to standard error.
log-format: text

## Grading

# auto, gpu or cpu, which is the emulator. With auto, a start that finds no working GPU falls back
# to the emulator; with gpu it fails.
device: auto

# How many submissions each GPU, or the emulator, grades at once. They compile side by side, and take
# turns on the GPU. 0 leaves all to other machines. Default: 1 to 4, by the cores and the GPU's memory.
#workers: 2

# The seconds after which a silent worker loses its job.
worker-timeout: 30

# Folders of further problems, which are watched for changes. Default: none.
#problems: [/srv/course-problems]

## Workers on other machines; docs/workers.md explains these. Default: none.

#nats: tls://nats.example.org:4222
#nats-auth: nats.auth
#nats-ca: nats-ca.pem
#nats-cert: nats-client.pem
#nats-key: nats-client.key

## Limits for each user; 0 for no limit

# Submissions that are not graded yet.
user-queue: 100

# Submissions in any hour.
user-hourly: 600

## Accounts

# Who may make an account: open, code or closed. Default: only a browser on this machine, and nobody
# if the server listens beyond loopback or has a trusted proxy.
#sign-up: code

# What signing up asks for; it implies "sign-up: code". Keep this file from other users if you set it.
#join-code: a phrase for the class

# The header in which a trusted proxy names the user that it has signed in. Default: none.
#user-header: X-Remote-User
