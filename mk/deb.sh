#!/bin/bash
# Packs what is installed in BUILD/debian/eigentrack:  deb.sh VERSION BUILD
set -euo pipefail
version=$1 architecture=$(dpkg --print-architecture)
cd "$2"
tree=debian/eigentrack
ours=("$tree"/usr/bin/* "$tree"/usr/lib/*/libeigentrack.so."$version")

strip "${ours[@]}"
gzip -9n "$tree"/usr/share/man/man1/*
mv "$tree"/usr/share/doc/eigentrack/{LICENSE,copyright}
install -d "$tree/DEBIAN"
echo "libeigentrack ${version%%.*} eigentrack (>= $version)" >"$tree/DEBIAN/shlibs"
echo "activate-noawait ldconfig" >"$tree/DEBIAN/triggers"

echo "Source: eigentrack" >debian/control
linked=$(dpkg-shlibdeps -O -xeigentrack --warnings=0 --ignore-missing-info "${ours[@]}")
# This one is loaded only for cameras, so dpkg-shlibdeps cannot see it.
# shellcheck disable=SC2016
loaded=$(dpkg-query -W -f '${Depends}\n' libavdevice-dev | grep -oE 'libavdevice[0-9]+')

cat >"$tree/DEBIAN/control" <<END
Package: eigentrack
Version: $version
Architecture: $architecture
Maintainer: ${DEB_MAINTAINER:-The eigentrack authors}
Installed-Size: $(du -sk "$tree" | cut -f 1)
Depends: ${linked#*=}, $loaded, libstdc++6, ca-certificates, fonts-dejavu-core
Section: video
Priority: optional
Description: says who is in a video, where and when
 The command, the C library with its headers, and the OpenVINO runtime that
 they use. "eigentrack models" downloads the nets.
END
chmod -R go=rX "$tree"
dpkg-deb --root-owner-group -Zzstd -z9 --build "$tree" "eigentrack_${version}_$architecture.deb"
