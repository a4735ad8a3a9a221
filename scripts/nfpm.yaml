name: lagtop
version: ${VERSION}
arch: ${ARCH}
section: utils
priority: optional
maintainer: The lagtop authors
license: MIT
description: |
  top for time lags
  Watches serial ports, files and sockets, finds which sensor streams follow
  which and by how long, and shows how few samples each sensor need send.
contents:
  - { src: lagtop, dst: /usr/bin/lagtop }
  - { src: man/*.1.gz, dst: /usr/share/man/man1/ }
  - { src: completions/lagtop.bash, dst: /usr/share/bash-completion/completions/lagtop }
  - { src: completions/lagtop.zsh, dst: /usr/share/zsh/vendor-completions/_lagtop }
  - { src: completions/lagtop.fish, dst: /usr/share/fish/vendor_completions.d/lagtop.fish }
  - { src: LICENSE, dst: /usr/share/doc/lagtop/copyright }
  - { src: README.md, dst: /usr/share/doc/lagtop/README.md }
  - { src: CHANGELOG.md, dst: /usr/share/doc/lagtop/CHANGELOG.md }
  - { src: arduino, dst: /usr/share/lagtop/arduino, type: tree }
  - { src: docs, dst: /usr/share/doc/lagtop/docs, type: tree }
