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

# Copies the licence of the package that each named file came from, where dpkg knows it. One query
# serves them all, as each pattern is tried on every installed file.
add_licences() {
    local owners file package

    owners=$(dpkg-query -S '*' 2>/dev/null | grep -F "$(printf '/%s\n' "$@")") || true
    for file in "$@"; do
        package=$(awk -F '[:,/]' -v file="$file" '$NF == file && !seen++ { print $1 }' <<<"$owners")
        if [[ -n $package && -f /usr/share/doc/$package/copyright ]]; then
            install -D -m 644 "/usr/share/doc/$package/copyright" "$top/share/licences/$package"
        fi
    done
}

meson install -C "$build" --no-rebuild --quiet --strip --destdir "$stage/installed"
mv "$(dirname "$(dirname "$(find "$stage/installed" -path '*/bin/judge')")")" "$top"

ninja -C "$build" judge-portable >&2
install -s "$build/judge-portable" "$top/bin/judge"

bubblewrap=$(command -v bwrap)
install -D -m 755 "$bubblewrap" "$top/libexec/judge/bwrap"

mkdir -p "$top/lib/judge"
ldd "$build/judge-portable" "$bubblewrap" | sed -n 's/.* => \(\/.*\) (0x.*/\1/p' | sort -u |
    grep -v -E "$system_libraries" | while read -r library; do
    install -m 644 "$library" "$top/lib/judge/"
done

built_in=(codemirror.js katex.min.js KaTeX_Main-Regular.woff2 libicuuc.a)
libraries=("$top"/lib/judge/*)
add_licences bwrap "${built_in[@]}" "${libraries[@]##*/}"

# shellcheck disable=SC2016  # $ORIGIN is for the loader
{
    patchelf --set-rpath '$ORIGIN/../../lib/judge' "$top/libexec/judge/bwrap"
    for library in "${libraries[@]}"; do
        patchelf --set-rpath '$ORIGIN' "$library"
    done
}

rm -f "$output"/judge-*.tar.gz
tar -C "$stage" --owner=0 --group=0 --mode=go+rX -czf "$output/$name.tar.gz" "$name"
echo "$output/$name.tar.gz"
