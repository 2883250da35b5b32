# Karawan behind HTTPS, with its jobs on Celery. docs/deployment.md says what to put in .env.
name: karawan

x-karawan: &karawan
  build: .
  restart: unless-stopped
  init: true
  env_file: [{ path: .env, required: false }]
  environment:
    KARAWAN_PUBLIC_URL: https://${DOMAIN:?Set DOMAIN to the name that points at this machine}
    KARAWAN_DATABASE_URL: postgresql://karawan:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}@postgres/karawan
    KARAWAN_REDIS_URL: redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD}@redis
    # Only the proxy can reach the web service, so its word on each caller's address is taken.
    FORWARDED_ALLOW_IPS: "*"
  volumes: [data:/data]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-worker: &worker
  <<: *karawan
  healthcheck:
    test: celery -A karawan_workers.celery_app inspect ping --destination celery@$$(hostname) --timeout 10
    interval: 2m
    timeout: 30s
    start_period: 1m

x-evaluator: &evaluator
  <<: *worker
  command: celery -A karawan_workers.celery_app worker --queues gpu --concurrency 1

services:
  proxy:
    image: caddy:2
    command: caddy reverse-proxy --from ${DOMAIN} --to web:8000
    restart: unless-stopped
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes: [certificates:/data]
    depends_on: [web]

  web:
    <<: *karawan
    command: karawan serve --host 0.0.0.0

  audio-worker:
    <<: *worker
    command: celery -A karawan_workers.celery_app worker --queues audio --concurrency 2

  default-worker:
    <<: *worker
    command: celery -A karawan_workers.celery_app worker --queues default --concurrency 2

  cpu-evaluator:
    <<: *evaluator
    deploy:
      replicas: ${CPU_EVALUATORS:-1}

  gpu-evaluator:
    <<: *evaluator
    profiles: [gpu]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  scheduler:
    <<: *karawan
    command: celery -A karawan_workers.celery_app beat
    healthcheck:
      # The scheduler saves its state every three minutes.
      test: find . -name 'celerybeat-schedule*' -mmin -10 | grep -q .
      interval: 2m
      start_period: 1m

  postgres:
    image: postgres:18
    # Error details quote the rows involved, which may hold names.
    command: postgres -c log_error_verbosity=terse -c jit=off -c random_page_cost=1.1 -c max_connections=200
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: karawan
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [database:/var/lib/postgresql]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username karawan
      interval: 5s

  # It holds only the ids of jobs, which the scheduler sends again, so it keeps nothing on disk.
  redis:
    image: redis:8
    command: redis-server --save "" --requirepass ${REDIS_PASSWORD}
    restart: unless-stopped
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 5s

volumes:
  data:
  database:
  certificates:
