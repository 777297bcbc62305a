# For `judge worker --config`. Paths are relative to this file.
nats: tls://nats.example.org:4222
nats-auth: worker.auth # one line, worker:PASSWORD
nats-ca: ca.pem
nats-cert: client.pem
nats-key: client.key

# Fail, and do not grade on the emulator, if the GPUs are missing.
device: gpu
