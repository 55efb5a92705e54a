# Built from the repository's root: docker build --file deploy/Dockerfile .
FROM python:3.13-slim

ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore

COPY requirements-postgres.lock /source/
RUN pip install --require-hashes --no-deps --requirement /source/requirements-postgres.lock

# Any value adds the packages for suggestions by meaning.
ARG WITH_MODEL=""
COPY requirements-model.lock /source/
RUN [ -z "$WITH_MODEL" ] \
    || pip install --require-hashes --no-deps --requirement /source/requirements-model.lock

# For a storage backend, such as "django-storages[s3]".
ARG EXTRA_PACKAGES=""
COPY pyproject.toml README.md /source/
COPY kh_site /source/kh_site
COPY characters /source/characters
COPY acts /source/acts
COPY templates /source/templates
COPY static /source/static
COPY docs /source/docs
RUN pip install /source $EXTRA_PACKAGES \
    && useradd --uid 1000 --create-home kh \
    && install --directory --owner kh --group kh --mode 700 /data

USER kh
WORKDIR /data
ENV KH_DATA_DIR=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
CMD ["kh", "serve", "--host", "0.0.0.0"]
