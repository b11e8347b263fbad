# Add this to compose.yaml, so that readers on other machines reach PostgreSQL and Redis over TLS.
# docs/installing/install.md gives the steps.
services:
  prepare:
    environment:
      MIEN_MORE_MACHINES: "true"

  postgres:
    # PostgreSQL takes only a key that is its own alone. From other machines it takes only TLS.
    entrypoint:
      - sh
      - -c
      - |
        install -m 600 /passwords/stores.pem /tmp/stores.pem
        printf 'local all all trust\nhostssl all all all scram-sha-256\n' > /tmp/hba.conf
        exec docker-entrypoint.sh "$$@" -c ssl=on -c ssl_cert_file=/tmp/stores.pem -c ssl_key_file=/tmp/stores.pem \
          -c hba_file=/tmp/hba.conf
      - sh
    networks: [default]
    ports: ["${MIEN_BIND:-0.0.0.0}:5432:5432"]

  redis:
    command: >-
      redis-server /passwords/redis.conf --port 6379 --save "" --maxmemory-policy noeviction
      --tls-port 6380 --tls-auth-clients no --tls-cert-file /passwords/stores.pem --tls-key-file /passwords/stores.pem
    networks: [default]
    ports: ["${MIEN_BIND:-0.0.0.0}:6380:6380"]
