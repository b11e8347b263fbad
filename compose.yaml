# Mien on PostgreSQL and Redis, behind a TLS proxy. docs/installing/install.md says how to start it.
name: mien

x-confined: &confined
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits: { core: 0 }  # A face must not reach the disk through a core dump.
  logging: { driver: local }  # It rotates.

x-site: &site
  # The first name is the one in links. The web server's health check comes by the last.
  MIEN_ALLOWED_HOSTS: ${MIEN_ALLOWED_HOSTS:-localhost},127.0.0.1
  MIEN_BEHIND_TLS_PROXY: "true"
  MIEN_DATA_DIR: /data

x-mien: &mien
  <<: *confined
  build: .
  init: true
  env_file: [{ path: .env, required: false }]
  environment:
    <<: *site
    DATABASE_URL: postgres://mien@postgres:5432/mien
    MIEN_DATABASE_PASSWORD_FILE: /passwords/postgres
    REDIS_URL: redis://redis:6379/0
    MIEN_REDIS_PASSWORD_FILE: /passwords/redis
    MIEN_TRUSTED_CERTIFICATE: /data/tls/trusted.pem
    MIEN_PULSE_FILE: /tmp/pulse
  volumes: [data:/data, passwords:/passwords:ro]
  networks: [default, stores]
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-checked: &checked
  interval: 15s
  timeout: 10s
  start_period: 2m

# A worker or the scheduler touches its pulse file every few seconds, unless it is stuck or cut off from Redis.
# If that stops for long, `mien run` replaces the process.
x-background: &background
  <<: *mien
  healthcheck:
    <<: *checked
    test: find "$$MIEN_PULSE_FILE" -mmin -1 | grep -q .

services:
  prepare:
    <<: *mien
    command: mien prepare --passwords /passwords --tls /proxy-tls
    restart: "no"
    environment: *site
    volumes: [data:/data, passwords:/passwords, proxy-tls:/proxy-tls]
    depends_on: {}

  migrate:
    <<: *mien
    command: mien migrate --no-input
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  proxy:
    <<: *confined
    image: caddy:2.11-alpine
    command: caddy run --config /etc/caddy/Caddyfile
    user: "10001:10001"  # Mien's, which alone may read the key.
    cap_add: [NET_BIND_SERVICE]  # The image's program is marked as wanting it, and would not start without.
    environment:
      BIND: 0.0.0.0
      PORT: "8443"
      HEALTH_PORT: "8080"
      UPSTREAM: web:8000
      CERTIFICATE: /proxy-tls/server.pem
      XDG_CONFIG_HOME: /tmp
      XDG_DATA_HOME: /tmp
    volumes: [./deploy/Caddyfile:/etc/caddy/Caddyfile:ro, proxy-tls:/proxy-tls:ro]
    # IPv4 alone: Docker would relay IPv6 from an address of its own, and lock-outs would take all phones for one.
    ports: ["${MIEN_BIND:-0.0.0.0}:${MIEN_PORT:-443}:8443"]
    depends_on:
      web: { condition: service_healthy }
    healthcheck:
      <<: *checked
      test: wget -q -O /dev/null "http://127.0.0.1:$$HEALTH_PORT/"

  web:
    <<: *mien
    command: mien run web --bind 0.0.0.0:8000 --processes ${MIEN_WEB_PROCESSES:-2}
    healthcheck:
      <<: *checked
      test: python -c "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"

  reader:
    <<: *background
    command: mien run reader --processes ${MIEN_READER_PROCESSES:-2}
    cpu_shares: 320  # Of 1024, so that pages and alerts stay prompt past capacity.

  alerts:
    <<: *background
    command: mien run alerts

  exports:
    <<: *background
    command: mien run exports
    cpu_shares: 110

  scheduler:
    <<: *background
    command: mien run scheduler

  postgres:
    <<: *confined
    image: postgres:15-bookworm
    # By default its log would quote a failing statement and row, and so a name.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse -c max_connections=200
    user: postgres
    environment:
      POSTGRES_USER: mien
      POSTGRES_PASSWORD_FILE: /passwords/postgres
    tmpfs: [/tmp, "/run/postgresql:mode=1777"]
    shm_size: 256m
    volumes: [postgres:/var/lib/postgresql/data, passwords:/passwords:ro]
    networks: [stores]
    depends_on:
      prepare: { condition: service_completed_successfully }
    healthcheck:
      <<: *checked
      # Over TCP, because the server that sets up a new database listens only on its socket.
      test: pg_isready --host=127.0.0.1 --port=5432 --username=mien

  redis:
    <<: *confined
    image: redis:7.2-bookworm
    # It stores nothing: the database has all the work, and a file torn by a power cut would keep Redis from starting.
    command: redis-server /passwords/redis.conf --port 6379 --save "" --maxmemory-policy noeviction
    user: redis
    volumes: [passwords:/passwords:ro]
    networks: [stores]
    depends_on:
      prepare: { condition: service_completed_successfully }
    healthcheck:
      <<: *checked
      test: REDISCLI_AUTH="$$(cat /passwords/redis)" redis-cli -p 6379 ping | grep -q PONG

networks:
  stores: { internal: true }

volumes:
  data:
  passwords:
  proxy-tls:
  postgres:
