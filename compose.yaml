services:
  splitscope:
    build: .
    # Loopback only. To serve a team, put a proxy with sign-in or TLS in front: see docs/hosting.md.
    ports: ["127.0.0.1:8501:8501"]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
