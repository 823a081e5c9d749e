services:
  splitscope:
    build: .
    # Loopback only. To serve a team, put a proxy with sign-in or TLS in front: see docs/hosting.md.
    ports: ["127.0.0.1:8501:8501"]
    environment:
      # Says that the port is published on loopback only, so that a web page cannot reach it under its own name.
      SPLITSCOPE_LOOPBACK: "1"
    volumes:
      # secrets.toml turns sign-in on. Its folder is mounted, as Docker would make a folder of a missing file.
      - ./.streamlit:/srv/splitscope/.streamlit:ro
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
