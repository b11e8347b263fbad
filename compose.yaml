# Mien on PostgreSQL and Redis. docs/install.md says what goes in .env, and how other machines reach it.
name: mien

x-mien: &mien
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://mien:${MIEN_DATABASE_PASSWORD:?set it in .env, to letters and digits}@postgres/mien
    REDIS_URL: redis://redis/0
    MIEN_ALLOWED_HOSTS: ${MIEN_ALLOWED_HOSTS:-localhost,127.0.0.1}
    MIEN_BEHIND_TLS_PROXY: ${MIEN_BEHIND_TLS_PROXY:-false}
    MIEN_EMAIL_URL: ${MIEN_EMAIL_URL:-}
    MIEN_EMAIL_FROM: ${MIEN_EMAIL_FROM:-}
  volumes:
    - data:/data
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

services:
  migrate:
    <<: *mien
    command: mien migrate --no-input
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *mien
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *mien
    command: celery --app=healthcare.site worker --concurrency=2

  scheduler:
    <<: *mien
    command: celery --app=healthcare.site beat

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: mien
      POSTGRES_PASSWORD: ${MIEN_DATABASE_PASSWORD:?set it in .env, to letters and digits}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new database listens only on its socket.
      test: pg_isready --host=127.0.0.1 --username=mien
      interval: 5s
      retries: 12

  redis:
    image: redis:7.2-bookworm
    restart: unless-stopped
    command: redis-server --appendonly yes --maxmemory-policy noeviction
    volumes:
      - redis:/data
    healthcheck:
      test: redis-cli ping
      interval: 5s

volumes:
  data:
  postgres:
  redis:
