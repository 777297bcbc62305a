#!/usr/bin/env bash
# usage: dist.sh BUILD_FOLDER [OUTPUT_FOLDER]
# Packs the judge with bubblewrap and every library but the C library, for use from any folder.
set -euo pipefail

build=$1
output=${2:-$build}
version=$("$build/judge" --version | sed 's/.* //')
name=judge-$version-$(uname -m)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
top=$stage/$name

# The target's own, which must be as new as this machine's.
system_libraries='/(ld-linux[^/]*|lib(c|m|dl|rt|pthread|resolv|gcc_s)\.so[^/]*)$'

# Copies the licence of the package that a file came from, where dpkg knows it.
add_licence() {
    local package

    package=$(dpkg-query -S "*/$(basename "$1")" 2>/dev/null | sed -n '1s/[:,].*//p') || return 0
    if [[ -f /usr/share/doc/$package/copyright ]]; then
        install -D -m 644 "/usr/share/doc/$package/copyright" "$top/share/licences/$package"
    fi
}

meson install -C "$build" --no-rebuild --quiet --strip --destdir "$stage/installed"
mv "$(dirname "$(dirname "$(find "$stage/installed" -path '*/bin/judge')")")" "$top"

bubblewrap=$(command -v bwrap)
install -D -m 755 "$bubblewrap" "$top/libexec/judge/bwrap"
add_licence "$bubblewrap"

# These are built into the judge.
add_licence codemirror.js
add_licence katex.min.js
add_licence KaTeX_Main-Regular.woff2

mkdir -p "$top/lib/judge"
ldd "$build/judge" "$bubblewrap" | sed -n 's/.* => \(\/.*\) (0x.*/\1/p' | sort -u |
    grep -v -E "$system_libraries" | while read -r library; do
    install -m 644 "$library" "$top/lib/judge/"
    add_licence "$library"
done

# shellcheck disable=SC2016  # $ORIGIN is for the loader
{
    patchelf --set-rpath '$ORIGIN/../../lib/judge' "$top/libexec/judge/bwrap"
    for library in "$top"/lib/judge/*; do
        patchelf --set-rpath '$ORIGIN' "$library"
    done
}

rm -f "$output"/judge-*.tar.gz
tar -C "$stage" --owner=0 --group=0 --mode=go+rX -czf "$output/$name.tar.gz" "$name"
echo "$output/$name.tar.gz"
