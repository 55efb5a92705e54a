# Copy env.example to .env, fill it in, then: docker compose up --detach --build
name: kingdoms-and-honor

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # rotates, so that logs cannot fill the disk

x-site: &site
  <<: *service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    args:
      EXTRA_PACKAGES: ${EXTRA_PACKAGES:-}
      WITH_MODEL: ${WITH_MODEL:-}
  init: true
  environment:
    KH_SITE_URL: https://${DOMAIN:?Set DOMAIN in deploy/.env}
    DATABASE_URL: postgres://kh:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}@postgres:5432/kh
    REDIS_URL: redis://redis:6379/0
    EMAIL_URL: ${EMAIL_URL:-}
    IMAP_URL: ${IMAP_URL:-}
    KH_REPLY_ADDRESS: ${KH_REPLY_ADDRESS:-}
    KH_STORAGE: ${KH_STORAGE:-}
    AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID:-}
    AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY:-}
    KH_ALLOW_FETCH: ${KH_ALLOW_FETCH:-}
    KH_MODEL: ${KH_MODEL:-}
    KH_POSTS_PER_HOUR: ${KH_POSTS_PER_HOUR:-}
    KH_STALL_SECONDS: ${KH_STALL_SECONDS:-}
    KH_HSTS_DAYS: ${KH_HSTS_DAYS:-}
    KH_LOG_DETAIL: ${KH_LOG_DETAIL:-}
  volumes:
    - data:/data

services:
  web:
    <<: *site
    command: ["kh", "serve", "--host", "0.0.0.0", "--port", "8000", "--workers", "${WEB_WORKERS:-2}"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}
    healthcheck:
      # Not /healthz, which also fails for want of the worker that is waiting on this.
      test: ["CMD", "python", "-c", "import socket; socket.create_connection(('127.0.0.1', 8000))"]
      interval: 10s
      start_period: 5m

  worker:
    <<: *site
    command: ["celery", "-A", "kh_site", "worker"]
    depends_on:
      web: {condition: service_healthy} # it has migrated

  beat:
    <<: *site
    command: ["celery", "-A", "kh_site", "beat"]
    depends_on:
      web: {condition: service_healthy}

  proxy:
    <<: *service
    image: caddy:2
    command: ["caddy", "run", "--config", "/etc/caddy/Caddyfile"]
    environment:
      DOMAIN: ${DOMAIN}
      UPSTREAM: web:8000
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  postgres:
    <<: *service
    image: postgres:15
    # A failed statement is logged with its values, which may be someone's post.
    command: ["postgres", "-c", "log_min_error_statement=panic", "-c", "log_error_verbosity=terse"]
    environment:
      POSTGRES_USER: kh
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "kh"]
      interval: 5s
      start_period: 1m
    volumes:
      - database:/var/lib/postgresql/data

  redis:
    <<: *service
    image: redis:7
    # Jobs are rows in the database, so Redis holds nothing worth saving.
    command: ["redis-server", "--save", "", "--appendonly", "no"]

volumes:
  certificates:
  data:
  database:
