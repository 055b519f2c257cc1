#!/bin/sh
# Makes a Debian package in FOLDER of what "make install" has put in ROOT.
# Usage: deb.sh VERSION ROOT FOLDER, from the top of the tree.
set -eu
umask 022
version=$1
root=$(realpath "$2")
folder=$3
architecture=$(dpkg --print-architecture)
maintainer=$(sed -n 's/^Maintainer: //p' packaging/control)
docs=$root/usr/share/doc/proftop

strip --remove-section=.comment --remove-section=.note "$root/usr/bin/proftop"
gzip -9n "$root/usr/share/man/man1/proftop.1"
install -D -m 644 -t "$docs" README.md packaging/copyright
install -D -m 644 -t "$docs/docs" docs/*.*
gzip -9n >"$docs/changelog.gz" <<END
proftop ($version) unstable; urgency=medium

  * Built from the source of proftop $version.

 -- $maintainer  $(date -Ru ${SOURCE_DATE_EPOCH:+-d "@$SOURCE_DATE_EPOCH"})
END

# dpkg-shlibdeps insists on a debian/control in its working directory.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/debian" "$root/DEBIAN"
: >"$scratch/debian/control"
depends=$(cd "$scratch" && dpkg-shlibdeps -O "$root/usr/bin/proftop")
# Debian has libiberty only as an archive, so its code is in the program.
built_using=$(dpkg-query -W -f '${source:Package} (= ${source:Version})' libiberty-dev)

sed -e "s/@VERSION@/$version/" -e "s/@ARCHITECTURE@/$architecture/" \
    -e "s/@SIZE@/$(du -sk --apparent-size "$root/usr" | cut -f1)/" \
    -e "s/@DEPENDS@/${depends#*=}/" -e "s/@BUILT_USING@/$built_using/" \
    packaging/control >"$root/DEBIAN/control"
(cd "$root" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)
package=$folder/proftop_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$root" "$package" >/dev/null
echo "$package"
