FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/mien
COPY . /src
RUN /opt/mien/bin/pip install --no-cache-dir --constraint /src/constraints.txt '/src[server]'

FROM python:3.11-slim-bookworm
RUN useradd --create-home --uid 10001 mien && install -d -o mien -g mien -m 700 /data
COPY --from=build /opt/mien /opt/mien
ENV PATH=/opt/mien/bin:$PATH MIEN_DATA_DIR=/data NUMBA_CACHE_DIR=/data/kernels PYTHONUNBUFFERED=1
USER mien
WORKDIR /home/mien
EXPOSE 8000
CMD ["gunicorn", "healthcare.site.wsgi", "--bind=0.0.0.0:8000", "--workers=2", "--threads=4", "--preload", "--no-control-socket"]
