FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/karawan uv sync --frozen --no-dev --no-editable --compile-bytecode

FROM python:3.12-slim
RUN useradd --uid 10001 --create-home karawan && install -d -o karawan -m 700 /data
COPY --from=build /opt/karawan /opt/karawan
# Models and the runners' libraries are cached beside the data, so that they outlive the container.
ENV PATH=/opt/karawan/bin:$PATH KARAWAN_DATA_DIR=/data XDG_CACHE_HOME=/data/cache
USER karawan
WORKDIR /home/karawan
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["karawan", "serve", "--host", "0.0.0.0"]
