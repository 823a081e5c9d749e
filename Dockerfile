FROM python:3.11-slim-bookworm

# Graphviz measures and draws the tree pictures with these fonts. Debian keeps only its newest version of each.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fontconfig fonts-liberation fonts-wqy-microhei \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home splitscope

# /tmp is the one folder written to. The kernels are compiled for any x86-64 or Arm processor, not for the builder's.
ENV HOME=/tmp \
    NUMBA_CPU_NAME=generic \
    STREAMLIT_SERVER_ADDRESS=0.0.0.0 \
    STREAMLIT_SERVER_HEADLESS=true

WORKDIR /srv/splitscope
COPY requirements.txt /src/
RUN pip install --no-cache-dir --requirement /src/requirements.txt
COPY . /src
RUN pip install --no-cache-dir --no-deps /src \
    && python -m criteria.cli.warmup \
    && chmod -R a+rX "$(python -c 'import criteria; print(criteria.__path__[0])')"

USER 10001
EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s CMD ["python", "-m", "criteria.cli.health"]
CMD ["splitscope"]
