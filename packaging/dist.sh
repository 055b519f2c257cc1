#!/bin/sh
# Writes FOLDER/proftop-VERSION.tar.gz. Usage: dist.sh VERSION FOLDER, from the top of the tree.
set -eu
name=proftop-$1
folder=$2

# An unpacked archive has no list of tracked files.
list_files() {
    if [ -e .git ] && git rev-parse --git-dir >/dev/null 2>&1; then
        git ls-files -z
    else
        find . \( -path ./build -o -path "./$folder" -o -name .git -o -name __pycache__ \
            -o -name .mypy_cache \) -prune -o ! -type d -printf '%P\0' | LC_ALL=C sort -z
    fi
}

mkdir -p "$folder"
trap 'rm -f "$folder/$name.part"' EXIT
list_files | tar --create --null --files-from=- --transform="s|^|$name/|S" \
    --owner=0 --group=0 --numeric-owner --mode=go-w,a+rX \
    ${SOURCE_DATE_EPOCH:+--mtime="@$SOURCE_DATE_EPOCH"} \
    --use-compress-program='gzip -9n' --file="$folder/$name.part"
mv "$folder/$name.part" "$folder/$name.tar.gz"
echo "$folder/$name.tar.gz"
